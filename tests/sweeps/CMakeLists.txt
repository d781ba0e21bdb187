weft_add_test(test_sweeps archetypes.c buffers.c changes.c main.c running.c scenes.c snapshots.c sparse.c sweep.c)
