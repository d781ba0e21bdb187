weft_add_test(test_recording game.c steps.c seeks.c searches.c asides.c files.c damage.c failures.c core.c)
