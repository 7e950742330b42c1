#include <hello.hpp>

#include <iostream>

int main()
{
    std::string name;
    std::getline(std::cin, name);
    std::cout << hello::greet(name) << std::endl;
}
