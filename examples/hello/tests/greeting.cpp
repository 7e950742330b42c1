#include <doctest/doctest.h>
#include <hello.hpp>

#include <stdexcept>

TEST_CASE("greets by name")
{
    CHECK(hello::greet("Pi") == "Hello, Pi!");
}

TEST_CASE("refuses an empty name")
{
    CHECK_THROWS_AS(hello::greet(""), std::invalid_argument);
}
