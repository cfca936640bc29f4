tw_add_test(fit USES physics)
tw_add_test(detour USES physics)
tw_add_test(media)
target_link_libraries(test_media PRIVATE solver_fixture)
