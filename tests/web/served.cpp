#include "tests/web/served.hpp"

#include <fmt/core.h>
#include <netinet/in.h>

#include <boost/json/parse.hpp>

namespace weft::test {
namespace {

Strings serve_command(const std::filesystem::path& crawl, uint16_t port, Strings flags) {
  flags.insert(flags.begin(), {"serve", crawl, "--listen", fmt::format("127.0.0.1:{}", port)});
  return weft_command(flags);
}

}  // namespace

Served::Served(const std::filesystem::path& crawl, const Strings& flags)
    : crawl_(crawl), process_(serve_command(crawl, port(), flags)) {
  process_.wait_until_listening("127.0.0.1", port());
}

synthetic::Descriptor Served::send(std::string_view bytes) const {
  synthetic::Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address{AF_INET, htons(port()), {htonl(INADDR_LOOPBACK)}};
  synthetic::checked(connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
                     "connect");
  synthetic::checked(::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL), "send");
  return socket;
}

std::string Served::exchange(std::string_view bytes) const {
  const synthetic::Descriptor socket = send(bytes);
  std::string answer;
  std::array<char, 4096> part{};
  for (ssize_t size = 0; (size = recv(socket.get(), part.data(), part.size(), 0)) > 0;)
    answer.append(part.data(), size);
  return answer;
}

std::string Served::get(std::string_view target, std::string_view host) const {
  return exchange(fmt::format("GET {} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n", target, host));
}

boost::json::value Served::json(std::string_view target) const {
  const std::string answer = get(target);
  return boost::json::parse(answer.substr(answer.find("\r\n\r\n")));
}

Process Served::browse(std::string_view script, std::map<std::string, std::string> environment) const {
  environment.insert({{"WEFT_URL", fmt::format("http://127.0.0.1:{}", port())}, {"WEFT_CRAWL", crawl_}});
  return Process({"node", source_dir() / "tests/web" / script}, {std::move(environment)});
}

bool Served::comes_to_index(int64_t pages) const {
  return eventually([&] {
    const boost::json::value index = json("/api/status").at("index");
    return index.at("pages") == pages && index.at("pending_records") == 0;
  });
}

}  // namespace weft::test
