#include <fmt/core.h>

#include <charconv>

#include "cli/domain_group.hpp"
#include "cli/shard_set.hpp"
#include "core/text.hpp"
#include "core/url.hpp"
#include "web/site.hpp"

namespace weft::cli {
namespace {

struct Endpoint {
  Address address;
  uint16_t port = 0;
};

// "127.0.0.1:8080", "[::1]:8080", "localhost:8080", or a port alone.
Endpoint parse_endpoint(std::string_view text) {
  const size_t colon = text.rfind(':');
  const std::string_view host = colon == std::string_view::npos ? "" : text.substr(0, colon);
  const std::string_view digits = text.substr(colon + 1);
  const std::optional<Address> address =
      Address::parse(host.empty() || host == "localhost" ? "127.0.0.1" : host);
  uint16_t port = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  if (!address || error != std::errc() || end != digits.end())
    throw UsageError(
        fmt::format("--listen takes an IP address and a port, such as 127.0.0.1:8080, not '{}'", text));
  return {*address, port};
}

std::string canonical_host(const std::string& name) {
  const std::optional<Url> url = Url::parse(name.find("://") == std::string::npos ? "http://" + name : name);
  if (!url) throw UsageError(fmt::format("--host takes a host name, not '{}'", name));
  return std::string(url->view().host());
}

// A directory that is named twice, perhaps by two paths, is served once.
std::vector<std::filesystem::path> distinct(const std::vector<std::string>& directories) {
  std::vector<std::filesystem::path> kept;
  for (const std::string& directory : directories) {
    std::error_code missing;
    const auto is_same = [&](const std::filesystem::path& other) {
      return equivalent(other, directory, missing);
    };
    if (std::ranges::none_of(kept, is_same)) kept.emplace_back(directory);
  }
  return kept;
}

int run_serve(const Arguments& arguments) {
  const Endpoint endpoint = parse_endpoint(arguments.text("--listen", "127.0.0.1:8080"));
  const std::vector<std::string> directories = arguments.list("DIR");
  web::SiteOptions options{distinct(directories), domain_group(arguments, directories[0])};
  for (const std::string& name : arguments.list("--host")) options.host_names.push_back(canonical_host(name));

  web::Site site(std::move(options));
  warn_of_shard_set(directories);
  web::HttpServer server(endpoint.address, endpoint.port);
  const std::string address = endpoint.address.str();
  fmt::print(stderr, "Serving {} at http://{}:{}/ (Ctrl-C stops)\n", printable(directories[0]),
             endpoint.address.is_v4() ? address : "[" + address + "]", server.port());
  return 128 + server.run([&](const web::HttpRequest& request) { return site.respond(request); });
}

}  // namespace

Command serve_command() {
  return {"serve",
          "Open a crawl's search, pages, reports, map and dashboard in a browser",
          {{.name = "DIR", .help = "The crawl, or each of its shards", .required = true, .repeated = true},
           {.name = "--listen", .value = "ADDRESS:PORT", .help = "Where to listen (127.0.0.1:8080)"},
           {.name = "--host",
            .value = "NAME",
            .help = "A host name to answer to, besides localhost and IP addresses",
            .repeated = true},
           group_flag()},
          run_serve};
}

}  // namespace weft::cli
