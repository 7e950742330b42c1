// What a carried C library tends to break.
#include <doctest/doctest.h>

#include <cstdio>
#include <dlfcn.h>
#include <future>
#include <netdb.h>
#include <pwd.h>
#include <string>
#include <unistd.h>

TEST_CASE("looks up a host")
{
    addrinfo* found = nullptr;
    REQUIRE(getaddrinfo("localhost", nullptr, nullptr, &found) == 0);
    freeaddrinfo(found);
}

TEST_CASE("looks up a user")
{
    const passwd* root = getpwuid(0);
    REQUIRE(root != nullptr);
    CHECK(std::string(root->pw_name) == "root");
}

TEST_CASE("loads a plugin")
{
    void* plugin = dlopen("libplugin.so", RTLD_NOW);
    REQUIRE_MESSAGE(plugin != nullptr, std::string(dlerror()));
    auto hypotenuse = reinterpret_cast<double (*)(double, double)>(dlsym(plugin, "hypotenuse"));
    REQUIRE(static_cast<bool>(hypotenuse));
    CHECK(hypotenuse(3, 4) == 5);
}

TEST_CASE("runs the board's own programs")
{
    FILE* child = popen("echo quiet | tr a-z A-Z", "r");
    REQUIRE(child != nullptr);
    char line[16] = {};
    CHECK(fgets(line, sizeof line, child) != nullptr);
    CHECK(std::string(line) == "QUIET\n");
    CHECK(pclose(child) == 0);
}

TEST_CASE("starts a thread")
{
    CHECK(std::async(std::launch::async, [] { return 42; }).get() == 42);
}
