#include "daemon/rpc/view_service.h"

#include <fmt/format.h>

#include <utility>

#include "daemon/profile/moment.h"
#include "daemon/rpc/uri.h"
#include "daemon/views/blocks.h"
#include "daemon/views/classes.h"
#include "daemon/views/collections.h"
#include "daemon/views/flame.h"
#include "daemon/views/function_views.h"
#include "daemon/views/functions.h"
#include "daemon/views/graph.h"
#include "daemon/views/method_list.h"
#include "daemon/views/summary.h"
#include "daemon/views/timeline.h"
#include "daemon/views/tree.h"
#include "daemon/workspace/editing/navigation.h"
#include "daemon/workspace/history/baseline_source.h"
#include "daemon/workspace/view_context.h"
#include "protocol/generated/messages_json.h"

namespace heaplight::rpc {
namespace {

namespace requests = messages::requests;
using messages::BaselineKind;
using workspace::EditorState;
using workspace::Run;
using workspace::Workbench;
using SharedProfile = std::shared_ptr<const profile::Profile>;
/// For the pool to call, since it may read a file.
using BaselineSource = std::function<SharedProfile(const profile::Profile&, const EditorState&)>;

EditorState editor_for(const Run& run, const Workbench& workbench) {
  EditorState editor = workbench.editor();
  if (const auto project = run.trusted_folder()) editor.folders.push_back(*project);
  return editor;
}

BaselineSource baseline_source(const std::optional<messages::Query>& query, const Run& run, Workbench& workbench) {
  const std::string name = query ? query->baseline.value_or("") : "";
  if (query && name == profile::range_start) {
    return [asked = *query](const profile::Profile& profile, const EditorState& /*editor*/) {
      return workspace::range_start_of(profile, asked);
    };
  }
  if (name != "previous" && name != "pinned") {
    return [other = name.empty() ? nullptr : workbench.runs.find(name)->profile()](const auto&...) { return other; };
  }
  return [&baselines = workbench.baselines, name, test = run.test_id()](const profile::Profile& profile,
                                                                        const EditorState& editor) {
    const bool is_pinned = name == "pinned";
    if (auto found = baselines.find(test, is_pinned ? BaselineKind::pinned : BaselineKind::previous, profile, editor))
      return found;
    throw UserError(fmt::format("This run of {} has no {} run to be compared with.", profile.title, name),
                    is_pinned ? "Pin another run of the test." : "Run the test again.");
  };
}

void locate(Client& client, Workbench& workbench, const messages::CursorParams& params, const SharedReply& reply) {
  std::vector<workspace::NamedProfile> profiles;
  EditorState editor = workbench.editor();
  for (const auto& run : params.run ? std::vector{workbench.runs.find(*params.run)} : workbench.runs.all()) {
    if (params.run || run->has_profile()) profiles.push_back({run->id(), run->profile()});
    if (const auto project = run->trusted_folder()) editor.folders.push_back(*project);
  }
  client.background.answer(reply, [=, file = local_path(params.uri)] {
    return workspace::locate_line(profiles, file, params.line, params.query, editor);
  });
}

}  // namespace

void serve_views(Client& client, Workbench& workbench) {
  const auto stack_cache = views::new_stack_cache();
  const auto bind = [&]<class Params, class Result>(
                        messages::Request<Params, Result> method,
                        Result (*view)(const profile::Profile&, const Params&, const views::Context&)) {
    client.router.request(
        method, [&client, &workbench, view, stack_cache](const Params& params, const SharedReply& reply) {
          const std::shared_ptr<Run> run = workbench.runs.find(params.run);
          client.background.answer(reply, [=, profile = run->profile(), editor = editor_for(*run, workbench),
                                           baseline = baseline_source(params.query, *run, workbench)] {
            views::Context context =
                workspace::view_context(*profile, editor.folders, editor.editor_paths, reply->stop_token());
            context.baseline = baseline(*profile, editor);
            context.stack_cache = stack_cache;
            return view(*profile, params, context);
          });
        });
  };
  bind(requests::summary, views::summary);
  bind(requests::flame, views::flame);
  bind(requests::tree, views::tree);
  bind(requests::methods, views::method_list);
  bind(requests::callers, views::callers);
  bind(requests::callees, views::callees);
  bind(requests::functions, views::functions);
  bind(requests::lines, views::line_list);
  bind(requests::types, views::type_list);
  bind(requests::sizes, views::sizes);
  bind(requests::timeline, views::timeline);
  bind(requests::collections, views::collections);
  bind(requests::classes, views::classes);
  bind(requests::graph, views::graph);
  bind(requests::peek, views::peek);
  bind(requests::source, views::source_listing);
  bind(requests::disasm, views::disassembly);

  client.router.request(requests::locate, std::bind_front(locate, std::ref(client), std::ref(workbench)));
  client.router.request(requests::node_lines, [&client, &workbench, stack_cache](const messages::NodeParams& params,
                                                                                 const SharedReply& reply) {
    const std::shared_ptr<Run> run = workbench.runs.find(params.run);
    client.background.answer(reply, [=, profile = run->profile(), editor = editor_for(*run, workbench)] {
      return workspace::current_node_lines(*profile, params, editor, {.stack_cache = stack_cache});
    });
  });
}

}  // namespace heaplight::rpc
