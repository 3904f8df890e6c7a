// The part of ContentBuilder that records requisites and media.

#include "parser/css.hpp"
#include "parser/html/content_builder.hpp"
#include "parser/html/microsyntax.hpp"
#include "parser/javascript.hpp"

namespace weft::html {
namespace {

// What a link element has a browser load, if anything.
std::optional<Destination> destination_of_link(const Attributes& attributes) {
  const auto is = [&](const char* kind) { return ascii::has_token(attributes[Attribute::rel], kind); };
  const auto preloads = [&](const char* kind) {
    return is("preload") && ascii::iequals(attributes[Attribute::as], kind);
  };
  if (is("stylesheet") || preloads("style")) return Destination::style;
  if (is("modulepreload") || preloads("script")) return Destination::script;
  if (is("icon") || is("apple-touch-icon") || is("apple-touch-icon-precomposed") || is("mask-icon") ||
      preloads("image"))
    return Destination::image;
  if (is("manifest")) return Destination::manifest;
  return is("preload") ? std::optional(Destination::other) : std::nullopt;
}

}  // namespace

void ContentBuilder::add_requisite(std::string_view reference, Destination destination, bool is_guess) {
  if (!options_.requisites) return;
  reference = ascii::trim(reference);
  if (reference.empty() || reference.starts_with('#')) return;
  if (has_room(content_->requisites, limits::requisites))
    content_->requisites.push_back({reference, destination, is_guess});
}

// For a reference that the page does not hold as it is. Such copies count towards the limit on URLs.
void ContentBuilder::add_made_requisite(std::string_view reference, Destination destination, bool is_guess) {
  page_.url_bytes += reference.size();
  if (page_.url_bytes <= limits::url_bytes.most) add_requisite(keep(reference), destination, is_guess);
}

void ContentBuilder::add_link_requisites(const Attributes& attributes) {
  const auto destination = options_.requisites ? destination_of_link(attributes) : std::nullopt;
  if (!destination) return;
  add_requisite(attributes[Attribute::href], *destination);
  for (std::string_view rest = attributes[Attribute::imagesrcset]; !rest.empty();)
    add_requisite(take_srcset_url(rest), Destination::image);
}

// A script that loads lazily keeps the address in data-src. Other scripts keep an id or a template there.
void ContentBuilder::add_lazy_requisite(const Attributes& attributes, Destination destination) {
  const std::string_view reference = attributes[Attribute::data_src];
  if (options_.whole_page && reference.find_first_of("/.") != npos && reference.find('{') == npos)
    add_requisite(reference, destination, true);
}

void ContentBuilder::add_media(MediaTag tag, const Attributes& attributes) {
  if (!options_.media) return;
  const std::string_view reference = ascii::trim(attributes[Attribute::src]);
  if (!reference.empty() && has_room(content_->media, limits::media))
    content_->media.push_back({reference, tag});
  add_lazy_requisite(attributes, Destination::other);
}

void ContentBuilder::add_frame_requisites(const Attributes& attributes) {
  if (!options_.whole_page) return;
  add_lazy_requisite(attributes, Destination::frame);
  if (attributes.has(Attribute::srcdoc)) inline_frames_.push_back(attributes[Attribute::srcdoc]);
}

void ContentBuilder::add_style_requisites(std::string_view css) {
  if (!options_.requisites || css.empty()) return;
  for (const CssReference& reference : css_references(css))
    add_made_requisite(reference.text, reference.destination);
}

void ContentBuilder::add_imports(const std::vector<std::string>& specifiers, const ImportMap& map,
                                 const Url& base, bool are_guesses) {
  for (const std::string& specifier : specifiers) {
    if (page_.url_bytes > limits::url_bytes.most) return;
    if (const auto module = map.resolve(specifier, base))
      add_made_requisite(module->str(), Destination::script, are_guesses);
  }
}

// This waits for the end of the page, where the base and all import maps are known.
void ContentBuilder::add_script_requisites(const Url& base) {
  ImportMap map;
  for (const std::string_view json : import_maps_) map.add(json, base);
  for (const std::string& module : map.modules()) add_made_requisite(module, Destination::script, true);
  content_->import_map = keep(map.encode());
  for (const std::string_view script : scripts_) {
    const ScriptReferences references = script_references(script);
    add_imports(references.imports, map, base, false);
    add_imports(references.lazy_imports, map, base, true);
    for (const std::string& reference : references.assets)
      add_made_requisite(reference, Destination::other, true);
    // Pages tell their loaders of such files, as WordPress does. Those of other sites are mostly trackers.
    for (const std::string& reference : references.mentions) {
      page_.url_bytes += base.str().size();
      if (page_.url_bytes > limits::url_bytes.most) return;
      if (const auto file = base.resolve(reference); file && file->view().origin() == base.view().origin())
        add_made_requisite(file->str(), Destination::other, true);
    }
  }
}

void ContentBuilder::adopt_requisites(const Content& frame) {
  for (const Requisite& requisite : frame.requisites)
    add_made_requisite(requisite.url, requisite.destination, requisite.is_guess);
  for (const Media& media : frame.media) add_made_requisite(media.url, Destination::other);
  for (const Link& link : frame.links) {
    if (link.tag == LinkTag::iframe) add_made_requisite(link.url, Destination::frame);
  }
}

}  // namespace weft::html
