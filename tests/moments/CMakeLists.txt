weft_add_test(test_moments calls.c main.c notes.c table.c)
