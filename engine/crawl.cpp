#include "engine/crawl.hpp"

#include "engine/login_hosts.hpp"
#include "engine/render/browser_process.hpp"
#include "engine/run.hpp"
#include "engine/stored_config.hpp"
#include "parser/documents/pdf.hpp"
#include "store/block_copy.hpp"
#include "store/settings_file.hpp"

namespace weft {

struct Crawl::State {
  explicit State(Settings checked) : settings(std::move(checked)), directory(settings.output), net(settings) {
    cluster::check_settings(settings.cluster);
    if (settings.parser.pdf) documents::require_pdftotext();
    if (settings.render.is_on()) render::find_browser(settings.render);
    settings.login_hosts = find_login_hosts(settings);
  }

  Settings settings;
  CrawlDirectory directory;
  NetContext net;
  std::optional<File> lock;
  RunOrders orders;
  bool is_new = false;
};

Crawl::Crawl(const Config& config) : state_(std::make_unique<State>(config.settings)) {
  if (config.seeds.empty() && config.settings.folders.empty())
    throw UsageError("there is nothing to crawl: give a URL, a folder, --seeds FILE, or `seeds` in a config");
  const CrawlDirectory& directory = state_->directory;
  state_->lock.emplace(CrawlStore::create(directory, [&] {
    block_copy::keep(directory, state_->settings.scope);
    settings_file::write(directory, config.stored);
    post_seeds(directory, config);
  }));
  state_->is_new = true;
}

Crawl::Crawl(const std::filesystem::path& root, const std::vector<std::string>& overrides, const Warn& warn,
             const SettingFlags& flags) {
  const CrawlDirectory directory(root);
  directory.check_format();
  File lock = directory.lock();
  const Config config = load_stored_config(directory, overrides, warn, flags);
  state_ = std::make_unique<State>(config.settings);
  state_->lock.emplace(std::move(lock));
  if (overrides.empty() && flags.empty()) {
    settings_file::publish(directory, config.stored);
  } else {
    store_changed_config(directory, config, state_->settings.scope);
  }
}

Crawl::~Crawl() = default;

const Settings& Crawl::settings() const { return state_->settings; }
void Crawl::retry_failed() { state_->orders.retry_failed = true; }
void Crawl::recrawl(Duration older_than, bool due_only) {
  state_->orders.recrawl = RecrawlOrder{older_than, due_only};
}

CrawlSummary Crawl::run(const CrawlHooks& hooks) {
  CrawlSummary summary;
  state_->directory.note_run_beginning();
  try {
    for (bool again = true; again;) {
      Run run(state_->settings, state_->lock->duplicate(), state_->net, hooks, summary);
      again = run.go(std::exchange(state_->orders, {}), stop_);
    }
  } catch (const cluster::NotAdmitted&) {
    // A new directory is removed, so that the same command can be corrected and given again.
    if (state_->is_new) state_->directory.discard();
    throw;
  }
  stop_ = false;
  summary.handshake_cpu = state_->net.handshake_cpu_time();
  return summary;
}

Settings stored_settings(const std::filesystem::path& directory) {
  return load_stored_config(CrawlDirectory(directory), {}, [](const std::string&) {}).settings;
}

}  // namespace weft
