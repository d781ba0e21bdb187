file(GLOB sources CONFIGURE_DEPENDS *.c)
weft_add_test(test_sweeps ${sources})
