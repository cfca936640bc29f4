add_library(case_fixture OBJECT fixture.c)
target_include_directories(case_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(case_fixture PRIVATE tw_case PkgConfig::CMOCKA)

foreach(topic expressions fuzz identity keys limits locale physics settings spellings tables units)
  tw_add_test(case_${topic} SOURCES $<TARGET_OBJECTS:case_fixture> USES case)
endforeach()

# Turkish has a decimal comma, and its capital I is not that of i.
set(locales ${PROJECT_BINARY_DIR}/tests/locales)
add_test(NAME turkish_locale COMMAND localedef -i tr_TR -f ISO-8859-9 ${locales}/tr_TR)
file(MAKE_DIRECTORY ${locales})
set_tests_properties(turkish_locale PROPERTIES FIXTURES_SETUP turkish)

# Lets a test, in any folder, call setlocale(LC_ALL, "tr_TR").
function(tw_provide_turkish test)
  set_property(TEST ${test} APPEND PROPERTY FIXTURES_REQUIRED turkish)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT LOCPATH=${PROJECT_BINARY_DIR}/tests/locales)
endfunction()
tw_provide_turkish(case_locale)

# Where this fails, build the target key_reference.
add_test(NAME key_reference_is_current
         COMMAND sh -c "\"$0\" | diff \"$1\" -" $<TARGET_FILE:write_reference> ${PROJECT_SOURCE_DIR}/docs/keys.md)
add_custom_target(key_reference_writer ALL DEPENDS write_reference)
