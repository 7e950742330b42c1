#include "cam.h"

void *__dso_handle;

std::shared_ptr<int> first_camera()
{
    static auto camera = std::make_shared<int>(7);
    return camera;
}
