#include "ui/paper/markdown.hpp"

#include <cmark.h>
#include <memory>
#include <vector>

namespace sparsescope::ui {
namespace {

using NodePointer = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

/// A lesson may come from anywhere, so its page must not load a file or lead elsewhere.
void keepToText(cmark_node* root) {
    std::vector<cmark_node*> nodes;
    const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root), cmark_iter_free);
    for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
        if (event == CMARK_EVENT_ENTER) {
            nodes.push_back(cmark_iter_get_node(walk.get()));
        }
    }
    for (cmark_node* const old : nodes) {
        const cmark_node_type type = cmark_node_get_type(old);
        if (type == CMARK_NODE_HTML_INLINE || type == CMARK_NODE_HTML_BLOCK) {
            cmark_node* const text =
                cmark_node_new(type == CMARK_NODE_HTML_BLOCK ? CMARK_NODE_CODE_BLOCK : CMARK_NODE_TEXT);
            cmark_node_set_literal(text, cmark_node_get_literal(old));
            cmark_node_insert_before(old, text);
        } else if (type != CMARK_NODE_LINK && type != CMARK_NODE_IMAGE) {
            continue;
        }
        while (cmark_node* const child = cmark_node_first_child(old)) {
            cmark_node_insert_before(old, child);
        }
        cmark_node_free(old);
    }
}

} // namespace

QString markdownToHtml(const QString& markdown) {
    const QByteArray bytes = markdown.toUtf8();
    const NodePointer document(cmark_parse_document(bytes.data(), bytes.size(), CMARK_OPT_DEFAULT),
                               cmark_node_free);
    keepToText(document.get());
    const std::unique_ptr<char, decltype(&std::free)> html(
        cmark_render_html(document.get(), CMARK_OPT_DEFAULT), std::free);
    return QString::fromUtf8(html.get());
}

} // namespace sparsescope::ui
