#include "engine/fetch_loop.hpp"

#include "engine/requests.hpp"
#include "parser/media_type.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;

constexpr Duration survey_interval = 500ms;
constexpr Duration backlog_poll = 2ms;
constexpr Duration lease_poll = 20ms;
// Bodies go to the parsers in parcels of about this size, so that one loop's burst is shared among them.
constexpr size_t parcel_bytes = 512 << 10;

// As the writer falls behind, ever fewer classes of hosts may start a request. So the pages of a link farm,
// which are costly to store, can't fill its mailbox and stop the better hosts too.
Precedence worst_admitted(double writer_fullness) {
  constexpr double fullness_for_all = 0.2;
  constexpr double halvings_of_rank = 20;
  if (writer_fullness < fullness_for_all) return precedence::lowest_rank;
  return precedence::of_rank(std::exp2(halvings_of_rank * (std::min(writer_fullness, 1.0) - 1)));
}

// A page's time-out only runs while one of its requests does.
void note_in_flight(const Permit& permit, bool is_in_flight) {
  if (const auto* job = std::get_if<ResourceJob>(&permit.reason)) job->request->is_in_flight = is_in_flight;
}

size_t weight_of(const Fetched& fetched) {
  return sizeof fetched + fetched.response.body.capacity() + fetched.response.wire_head.size();
}

}  // namespace

FetchLoop::FetchLoop(Pipeline& pipeline, NetContext& net, size_t connections)
    : pipeline_(pipeline),
      connections_(connections),
      fetcher_(std::in_place, loop_, net, connections),
      scheduler_(pipeline.settings, pipeline.budget, pipeline.network, pipeline.gate, pipeline.backlog,
                 connections, pipeline.epoch),
      thread_([this] { run(); }) {}

FetchLoop::~FetchLoop() { stop(); }

void FetchLoop::stop() {
  if (!thread_.joinable()) return;
  loop_.stop();
  thread_.join();
}

void FetchLoop::run() {
  name_thread("loop");
  try {
    if (const render::Renderer* renderer = pipeline_.renderer)
      scheduler_.hold_hosts_if([renderer](HostId host) { return renderer->holds_back(host); });
    loop_.post([this] { advance(); });
    loop_.run();
    hand_over();
    const std::lock_guard lock(report_mutex_);
    report_.survey = scheduler_.survey(Clock::now());
  } catch (...) {
    pipeline_.to_write.post(std::current_exception(), 0);
  }
  fetcher_.reset();
}

void FetchLoop::deliver(std::vector<Delivery> deliveries) {
  pipeline_.backlog.unstarted += std::ssize(deliveries);
  loop_.post([this, parcel = std::move(deliveries)]() mutable {
    const Instant now = Clock::now();
    const size_t noted = scheduler_.notices().size();
    for (Delivery& delivery : parcel) scheduler_.deliver(std::move(delivery), now);
    note_waits(noted);  // The result of a robots.txt hop can bring a Crawl-delay.
    advance();
    pipeline_.backlog.unstarted -= std::ssize(parcel);
  });
}

void FetchLoop::budget_grew() {
  loop_.post([this] {
    scheduler_.budget_grew(Clock::now());
    advance();
  });
}

LoopReport FetchLoop::report() const {
  const std::lock_guard lock(report_mutex_);
  return report_;
}

// Starts the requests that may start, passes on those that have ended, and sets the alarm for the next.
void FetchLoop::advance() {
  const Instant now = Clock::now();
  if (now >= next_tick_) tick(now);
  const bool held_back = pipeline_.to_parse.full();
  const bool lease_expired = now >= pipeline_.fetch_until.load();
  if (!held_back && !lease_expired) {
    const Precedence worst = worst_admitted(pipeline_.to_write.fullness());
    while (auto permit = scheduler_.acquire(now, worst)) start(std::move(*permit));
    scheduler_.make_room(now, [this](uint64_t ticket) { return fetcher_->abandon(ticket); });
  }
  if (held_since_) time_held_ += now - *held_since_;
  held_since_ = held_back ? std::optional(now) : std::nullopt;
  draft_.peak_in_flight = std::max(draft_.peak_in_flight, scheduler_.requests());
  hand_over();

  Instant next = next_tick_;
  if (held_back) {
    next = now + backlog_poll;
  } else if (lease_expired) {
    next = now + lease_poll;
  } else {
    next = std::min(next, scheduler_.next_due(now).value_or(next));
  }
  wake_at(next);
}

void FetchLoop::wake_at(Instant when) {
  if (when >= alarm_) return;  // An early alarm does no harm, and setting one costs a system call.
  loop_.set_alarm(alarm_ = when, [this] {
    alarm_ = Instant::max();
    advance();
  });
}

void FetchLoop::start(Permit granted) {
  const auto permit = in_flight_.insert(in_flight_.end(), std::move(granted));
  if (permit->is_for<ask::Address>()) {
    fetcher_->resolve(permit->url, [this, permit](Resolution found) {
      complete(permit, {.failure = found.failure, .error = std::move(found.error), .address = found.address});
    });
    return;
  }
  Request request = request_for(*permit, pipeline_.settings, pipeline_.extraction);
  if (permit->is_for<ask::Check>()) {
    // The link for logging out can come at the very end of a page.
    request.max_body_bytes = pipeline_.settings.fetch.max_body_bytes;
    request.wants_body = [](const Response& head) {
      return media_kind(head.content_type) == MediaKind::html;
    };
  }
  note_in_flight(*permit, true);
  if (request.credentials == Credentials::all &&
      pipeline_.rules.scope().withholds_secrets(UrlView(request.url)))
    request.credentials = Credentials::no_secrets;
  if (permit->ticket.may_be_abandoned || permit->is_for<ResourceJob>())
    request.handle = permit->ticket.number;
  request.book_resend = [this, host = permit->host] { return scheduler_.book_resend(host, Clock::now()); };
  if (!pipeline_.gate.open()) {
    request.hold_off = [this](const Address& address) {
      return pipeline_.gate.send(address_key(address), Clock::now());
    };
    request.sent = [this](const Address& address) {
      pipeline_.gate.sent(address_key(address), Clock::now());
    };
  }
  fetcher_->fetch(std::move(request),
                  [this, permit](Response&& response) { complete(permit, std::move(response)); });
}

void FetchLoop::complete(std::list<Permit>::iterator permit, Response response) {
  note_in_flight(*permit, false);
  if (response.status != 0) latencies_.add(response.elapsed);
  if (!response.wire_head.empty() && permit->is_for_robots_file()) archive_robots(permit->url, response);
  const size_t noted = scheduler_.notices().size();
  scheduler_.complete(std::move(*permit), std::move(response), Clock::now());
  in_flight_.erase(permit);
  note_waits(noted);
  // The other responses that are ready run first, and all are handed over together.
  if (std::exchange(advance_posted_, true)) return;
  loop_.post([this] {
    advance_posted_ = false;
    advance();
  });
}

// robots.txt never goes to the parsers. It reaches the writer before the rules that are read from it.
void FetchLoop::archive_robots(std::string_view url, const Response& response) {
  if (!recorder_) recorder_.emplace();
  pipeline_.archive(recorder_->capture(url, response, {}));
}

// Writes any wait among the new notices to the pause file, so that it survives a kill before the next commit.
void FetchLoop::note_waits(size_t first_notice) {
  for (const Notice& notice : std::span(scheduler_.notices()).subspan(first_notice))
    pipeline_.pauses.note(notice);
}

void FetchLoop::hand_over() {
  if (!scheduler_.notices().empty()) {
    const size_t bytes = scheduler_.notices().size() * sizeof(Notice);
    pipeline_.to_write.post(std::exchange(scheduler_.notices(), {}), bytes);
  }
  std::vector<Fetched> parcel;
  size_t bytes = 0;
  for (Fetched& fetched : scheduler_.fetched()) {
    bytes += weight_of(parcel.emplace_back(std::move(fetched)));
    if (bytes >= parcel_bytes) pipeline_.to_parse.post(std::exchange(parcel, {}), std::exchange(bytes, 0));
  }
  if (!parcel.empty()) pipeline_.to_parse.post(std::move(parcel), bytes);
  scheduler_.fetched().clear();
  for (ResourceResult& result : scheduler_.resources()) pipeline_.renderer->accept(std::move(result));
  scheduler_.resources().clear();
}

// A long poll would otherwise keep its host's connection after its page has gone on without it.
void FetchLoop::abandon_unwanted_resources() {
  for (const Permit& permit : in_flight_) {
    const auto* job = std::get_if<ResourceJob>(&permit.reason);
    if (job != nullptr && job->request->is_abandoned) fetcher_->abandon(permit.ticket.number);
  }
}

// The work that is done a few times a second.
void FetchLoop::tick(Instant now) {
  next_tick_ = now + PauseFile::heartbeat_interval;
  const WallTime wall = wall_now();
  scheduler_.follow_clock(Clock::now(), wall);
  pipeline_.pauses.heartbeat(wall);
  scheduler_.tidy(now);
  if (pipeline_.renderer != nullptr) abandon_unwanted_resources();
  if (now < next_report_) return;
  next_report_ = now + survey_interval;
  const auto was_stalled = static_cast<int64_t>(draft_.survey.stalled);
  draft_.survey = scheduler_.survey(now);
  pipeline_.backlog.stalled += static_cast<int64_t>(draft_.survey.stalled) - was_stalled;
  draft_.held_back = std::exchange(time_held_, {}) >= survey_interval / 4;
  draft_.in_flight = scheduler_.requests();
  draft_.saturated = scheduler_.requests() >= connections_ * 9 / 10;
  const std::lock_guard lock(report_mutex_);
  report_ = draft_;
}

}  // namespace weft
