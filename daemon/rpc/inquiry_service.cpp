#include "daemon/rpc/inquiry_service.h"

#include <utility>

#include "daemon/views/query_scope.h"
#include "daemon/workspace/pending_inquiry.h"
#include "protocol/generated/messages_json.h"

namespace heaplight::rpc {
namespace {

using runners::Inquiry;

void inquire(workspace::Run& run, Inquiry::Question question, const SharedReply& reply,
             std::function<void(Inquiry::Answer)> on_answer) {
  run.inquire(std::make_shared<workspace::PendingInquiry>(
      std::move(question), workspace::Asker{reply->stop_token(), std::move(on_answer),
                                            [reply](const UserError& error) { reply->fail(error); }}));
}

std::uint32_t type_named(const workspace::Run& run, const std::string& name) {
  // First, since a better name would not help then.
  run.require_live_program();
  return static_cast<std::uint32_t>(views::find_type(*run.profile(), name));
}

void list_instances(workspace::Run& run, const messages::InstancesParams& params, const SharedReply& reply) {
  constexpr std::int64_t usual_limit = 100;
  const std::uint32_t type = type_named(run, params.type);
  views::require_thread(*run.profile(), params.thread);
  if (params.limit.value_or(0) < 0) throw UserError("The limit is negative.", "Use 0 or more.");
  const auto thread = static_cast<std::uint32_t>(params.thread.value_or(0));
  inquire(run, runners::InstancesQuestion{type, thread, params.limit.value_or(usual_limit)}, reply,
          [reply](const Inquiry::Answer& answer) { reply->send(std::get<messages::InstanceList>(answer)); });
}

void describe_instance(workspace::Run& run, const std::string& id, const profile::SourcePathMap& editor_paths,
                       const SharedReply& reply) {
  run.require_live_program();
  inquire(run, runners::InstanceQuestion{id}, reply, [reply, editor_paths](Inquiry::Answer answer) {
    auto& instance = std::get<messages::Instance>(answer);
    for (messages::Retainer& retainer : instance.retaining_path) {
      if (retainer.source && editor_paths) retainer.source->file = editor_paths(retainer.source->file);
    }
    reply->send(instance);
  });
}

void trace_type(workspace::Run& run, const messages::TraceParams& params, const SharedReply& reply) {
  // The answer comes on the run's thread, which must own no share of the run.
  inquire(run, runners::TraceOrder{type_named(run, params.type), params.is_traced}, reply,
          [reply, &run](const Inquiry::Answer& /*answer*/) { reply->send(run.info()); });
}

}  // namespace

void serve_inquiries(Client& client, workspace::Workbench& workbench) {
  client.router.request(messages::requests::instances,
                        [&workbench](const messages::InstancesParams& params, const SharedReply& reply) {
                          list_instances(*workbench.runs.find(params.run), params, reply);
                        });
  client.router.request(
      messages::requests::instance, [&workbench](const messages::InstanceParams& params, const SharedReply& reply) {
        describe_instance(*workbench.runs.find(params.run), params.id, workbench.documents.editor_paths(), reply);
      });
  client.router.request(messages::requests::trace,
                        [&workbench](const messages::TraceParams& params, const SharedReply& reply) {
                          trace_type(*workbench.runs.find(params.run), params, reply);
                        });
}

}  // namespace heaplight::rpc
