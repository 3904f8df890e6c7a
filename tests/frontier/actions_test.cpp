#include "frontier/rules/actions.hpp"

#include <gtest/gtest.h>

namespace weft {
namespace {

enum class Skip { never, when_logged_in, always };

bool is_skipped(const char* target, const char* label, bool logged_in) {
  const std::string url = Url::parse(std::string("http://a.test") + target).value().str();
  return find_action_in_url(UrlView(url), "http://a.test/", logged_in) ||
         find_action_in_link({.url = url, .text = label}, logged_in);
}

void expect_all(Skip skip, std::initializer_list<std::pair<const char*, const char*>> links) {
  for (const auto& [target, label] : links) {
    EXPECT_EQ(is_skipped(target, label, false), skip == Skip::always) << target << " without a login";
    EXPECT_EQ(is_skipped(target, label, true), skip != Skip::never) << target << " with a login";
  }
}

TEST(Actions, CommandsAreSkipped) {
  expect_all(Skip::always, {{"/logout/", ""},
                            {"/users/sign_out", ""},
                            {"/Account/LogOff.aspx", ""},
                            {"/login.php?action=logout", ""},
                            {"/index.php?route=account/logout", ""},
                            {"/?logout", ""},
                            {"/abmelden", ""},
                            {"/session/end", "Sign out (Ada)"},
                            {"/s?x=2", "Выйти"},
                            {"/post.php?post=1&action=trash", ""},
                            {"/c.php?c=7&action=approve", ""},
                            {"/index.php?title=Cats&action=watch", ""},
                            {"/anything?_wpnonce=0a1b2c", ""},
                            {"/x?csrf_token=1", ""},
                            {"/x?authenticity_token=1", ""},
                            {"/posts/7/delete", ""},
                            {"/topics/7/watch", ""},
                            {"/delete/7", ""},
                            {"/deletePost?id=7", ""},
                            {"/post_delete.php?id=7", ""},
                            {"/list?delete=7", ""},
                            {"/newsletter/unsubscribe?email=a@a.test", ""},
                            {"/shop/?add-to-cart=7", ""},
                            {"/cart/add/7", ""},
                            {"/addtocart.php?p=7", ""},
                            {"/cart/?remove_item=abc", ""},
                            {"/x.php?a=3&id=7", "Move to Trash"},
                            {"/x/7", "Add to basket"},
                            {"/index.php?topic=7;action=delete", ""},
                            {"/index.php?topic=7;csrf_token=1", ""},
                            {"/index.php?a=delete&id=7", ""},
                            {"/index.php?action=delcomment&id=7", ""},
                            {"/deletepost.php?id=7", ""},
                            {"/category/7/delete", ""},
                            {"/tags/delete/7", ""},
                            {"/faq/delete.php?id=7", ""},
                            {"/cart.php?add=7", ""},
                            {"/x.php?id=7", "Delete photo"},
                            {"/bye", "Log out Ada"},
                            {"/bye", "Log me out"}});
}

TEST(Actions, WeakerEvidenceCountsWithALogin) {
  expect_all(Skip::when_logged_in, {{"/logout.html", ""},
                                    {"/wiki/Special:UserLogout", ""},
                                    {"/index.php?page=logout", ""},
                                    {"/account/delete", ""},
                                    {"/delete-account", ""},
                                    {"/posts/7/edit", ""},
                                    {"/index.php?title=Cats&action=edit", ""},
                                    {"/topic.php?t=7&hash=0a1b2c3d", ""},
                                    {"/blog/site-admin/post-new.php", ""},
                                    {"/admin", ""},
                                    {"/t.php?t=7&w=1", "Watch this topic"},
                                    {"/inbox/all", "Mark all as read"},
                                    {"/todo/delete/buy-milk", ""},
                                    {"/blog/my-post/delete", ""},
                                    {"/invoices/7/delete_invoice", ""},
                                    {"/posts/7/delete.html", ""},
                                    {"/like/7", ""},
                                    {"/2024/05/trash/", "On trash"},
                                    {"/users/ada/follow", "Follow"},
                                    {"/inbox/mark-all-read", ""},
                                    {"/x?id=7&auth=0a1b2c3d4e", ""},
                                    {"/hotels?star=5", ""},
                                    {"/homes?mode=buy", ""},
                                    {"/city/del-rio/123", "Del Rio"},
                                    {"/questions/7/django-logout", ""}});
}

TEST(Actions, PagesAboutActionsAreFetched) {
  expect_all(Skip::never, {{"/sql-delete.html", "DELETE"},
                           {"/cpp/memory/new/operator_delete", "operator delete"},
                           {"/cpp/language/delete", "delete"},
                           {"/cpp/algorithm/remove.html", "remove"},
                           {"/docs/api/logout.html", "logout"},
                           {"/docs/admin/backup", "Backup"},
                           {"/functions-admin.html", "Administration"},
                           {"/manual/en/function.session-destroy.php", "session_destroy"},
                           {"/blog/how-to-delete-your-account/", "How to delete your account"},
                           {"/blog/how-to-logout", "How to log out"},
                           {"/blog/delete-files-in-python", "Delete files in Python"},
                           {"/questions/123/delete-a-file", "Delete a file"},
                           {"/?p=123", "Delete a file"},
                           {"/wiki/Delete", "Delete"},
                           {"/index.php?title=Delete", "Delete"},
                           {"/index.php?title=Cats&action=history", "View history"},
                           {"/tag/trash/", "trash"},
                           {"/search?q=delete", "Search"},
                           {"/watch?v=abc", "A film"},
                           {"/products/watch", "Wrist watches"},
                           {"/annonces?annonce=7", "Une annonce"},
                           {"/author/admin/", "admin"},
                           {"/index.php/User:Admin", "Admin"},
                           {"/icons/delete.png?v=3", ""},
                           {"/files/report.pdf?token=0a1b2c3d4e", "Report"},
                           {"/cart/", "Cart"},
                           {"/watch/7", "A film"},

                           {"/watch?v=7", "Watch now"},
                           {"/services/trash-collection?lang=en", "Trash collection"},
                           {"/blog/delete-account", "Delete account"},
                           {"/viewtopic.php?t=55", "Delete user"},
                           {"/search?q=delete&page=2", "2"},
                           {"/index.php?title=Delete&oldid=7", "Older"},
                           {"/posts/deleted?page=2", "2"}});
}

TEST(Actions, ACrawlThatStartsInAnAdminAreaStaysThere) {
  EXPECT_FALSE(find_action_in_url(UrlView("http://a.test/admin/reports"), "http://a.test/admin/", true));
}

TEST(Actions, AnIconIsJudgedByItsLabelAndALinkByItsAttributes) {
  const char* const url = "http://a.test/x/7";
  EXPECT_FALSE(find_action_in_link({.url = url}, true));
  EXPECT_TRUE(find_action_in_link({.url = url, .label = "Delete"}, false));
  EXPECT_TRUE(find_action_in_link({.url = url, .cue = LinkCue::other_method}, true).value().provisional);
  EXPECT_FALSE(find_action_in_link({.url = url, .cue = LinkCue::confirmation}, true).value().provisional);
}

}  // namespace
}  // namespace weft
