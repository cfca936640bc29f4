add_library(case_fixture OBJECT fixture.c)
target_include_directories(case_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(case_fixture PRIVATE tw_case PkgConfig::CMOCKA)

foreach(topic expressions fuzz keys limits locale settings spellings units)
  tw_add_test(case_${topic} SOURCES $<TARGET_OBJECTS:case_fixture> USES case)
endforeach()

# Turkish has a decimal comma, and its capital I is not that of i.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
add_test(NAME case_locale_setup COMMAND localedef -i tr_TR -f ISO-8859-9 ${locales}/tr_TR)
file(MAKE_DIRECTORY ${locales})
set_tests_properties(case_locale_setup PROPERTIES FIXTURES_SETUP turkish)
set_tests_properties(case_locale PROPERTIES FIXTURES_REQUIRED turkish ENVIRONMENT LOCPATH=${locales})
