# Around each test, Boost.Test builds five constant messages with streams, and looks for the fixture's
# setup and teardown anew. Half of a large test file's compile time goes there. This does the same
# with string literals, and looks once for each fixture.
s/BOOST_TEST_CHECKPOINT\('"' << #test_name << (".*")\);/::boost::unit_test::unit_test_log.set_checkpoint(__FILE__, __LINE__, "\\"" #test_name \1);/
/^struct test_name : public F \{ void test_method\(\); \}; +\\$/,/^\/\*\*\//s/(setup|teardown)_conditional\(t\)/\1_conditional(static_cast<F\&>(t))/
