#pragma once

#include <filesystem>

#include "core/process.hpp"
#include "core/settings.hpp"

namespace weft::render {

// The absolute name of the browser that the settings ask for. Throws UsageError, which says how to install
// one, if there is none.
std::string find_browser(const RenderSettings& settings);

// A running Chromium that has no network: the kernel refuses it and all its children any Internet socket. No
// process of it, and none of its files, outlasts this object or Weft's own process, however that ends.
class BrowserProcess {
 public:
  // Throws Error if the program can't be started.
  BrowserProcess(const std::string& program, const std::string& user_agent);
  ~BrowserProcess();

  // The socket on which it speaks the DevTools protocol. It does not block.
  int socket() const { return socket_.number; }
  // The last line that it has written to its standard error, which explains a failure to start.
  std::string last_words() const;

 private:
  void start_janitor();

  std::filesystem::path home_;
  OwnedDescriptor socket_;
  OwnedDescriptor errors_;
  std::optional<ChildProcess> browser_;
  OwnedDescriptor lifeline_;
  std::optional<ChildProcess> janitor_;
};

}  // namespace weft::render
