// Greets, and counts its runs in the data folder, which outlives releases.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

int main()
{
    const char* data = std::getenv("CROSSFLEET_DATA");
    const std::string file = std::string(data ? data : ".") + "/runs";
    int runs = 0;
    std::ifstream(file) >> runs;
    std::ofstream(file) << ++runs;
    std::cout << "Hello, lab! Run " << runs << ".\n";
}
