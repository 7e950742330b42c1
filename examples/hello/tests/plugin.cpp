#include <cmath>

extern "C" double hypotenuse(double a, double b)
{
    return std::hypot(a, b);
}
