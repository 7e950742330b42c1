// Answers each connection to port 80 with a temperature. `sensor RAW` prints the one for a raw reading instead.
#include <netinet/in.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

namespace {

struct Model {
  double gain = 0;
  double offset = 0;

  std::string degrees(int raw) const { return std::to_string(static_cast<int>(raw * gain + offset)) + " degrees\n"; }
};

[[noreturn]] void fail(const char* what) {
  std::perror(what);
  std::exit(1);
}

Model load_model() {
  const char* folder = std::getenv("CROSSFLEET_USES_MODEL");
  std::ifstream file(std::string(folder ? folder : ".") + "/calibration.txt");
  Model model;
  if (!(file >> model.gain >> model.offset)) fail("calibration.txt");
  return model;
}

int listen_on(int port) {
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  const int yes = 1;
  setsockopt(server, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (bind(server, reinterpret_cast<sockaddr*>(&address), sizeof address) || listen(server, 8)) fail("port");
  return server;
}

}  // namespace

int main(int argc, char** argv) {
  const Model model = load_model();
  if (argc > 1) return std::fputs(model.degrees(std::atoi(argv[1])).c_str(), stdout) < 0;

  std::ifstream device("/dev/sensor", std::ios::binary);
  if (!device) fail("/dev/sensor");
  const int server = listen_on(80);
  for (int client; (client = accept(server, nullptr, nullptr)) >= 0; close(client)) {
    const std::string answer = model.degrees(device.get());
    send(client, answer.data(), answer.size(), MSG_NOSIGNAL);
  }
  fail("accept");
}
