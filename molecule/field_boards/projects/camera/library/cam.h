#include <memory>

std::shared_ptr<int> first_camera();
