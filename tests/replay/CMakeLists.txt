weft_add_test(test_replay game.c troubles.c recorded.c)
