tw_add_test(modes USES output)
