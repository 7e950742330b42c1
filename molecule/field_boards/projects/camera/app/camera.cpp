#include <cam.h>

#include <cstdio>

int main()
{
    auto camera = first_camera();
    std::printf("camera %d has %ld users\n", *camera, camera.use_count());
}
