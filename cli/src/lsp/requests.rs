//! This module answers each request from the engine's editor services.

use std::collections::BTreeMap;
use std::rc::Rc;

use ledger_core::check::Files;
use ledger_core::syntax::sheet::is_sheet;
use ledger_core::syntax::{FileKind, Source};
use ledger_tools::ide::{self, SymbolKind, Workspace, format};
use lsp_server::{ErrorCode, Request, Response};
use lsp_types::request::{self, Request as Method};
use lsp_types::{self as lsp, MarkupContent, MarkupKind, TextDocumentPositionParams, Uri};
use serde_json::Value;

use super::documents::Documents;
use super::{convert, tokens};

/// An `Answer` is a request's result, or a reason for the editor to show.
type Answer<M> = Result<<M as Method>::Result, String>;

/// `Formats` holds the form of text that the editor wants for each feature.
pub struct Formats {
    hover: MarkupKind,
    completion: MarkupKind,
}

impl Formats {
    /// Reads an editor's capabilities, which list each feature's forms with the preferred one first.
    pub fn of(capabilities: &Value) -> Self {
        let preferred = |list: &Value| if list[0] == "markdown" { MarkupKind::Markdown } else { MarkupKind::PlainText };
        let features = &capabilities["textDocument"];
        Self {
            hover: preferred(&features["hover"]["contentFormat"]),
            completion: preferred(&features["completion"]["completionItem"]["documentationFormat"]),
        }
    }
}

pub fn answer(documents: &mut Documents, formats: &Formats, request: Request) -> Response {
    // These two must reach every file, and many editors report no change that is made outside them.
    if [request::Rename::METHOD, request::References::METHOD].contains(&request.method.as_str()) {
        documents.refresh_from_disk();
    }
    let server = Server { documents, formats };
    match request.method.as_str() {
        request::Completion::METHOD => server.reply::<request::Completion>(request, Server::complete),
        request::HoverRequest::METHOD => server.reply::<request::HoverRequest>(request, Server::hover),
        request::GotoDefinition::METHOD => server.reply::<request::GotoDefinition>(request, Server::definition),
        request::References::METHOD => server.reply::<request::References>(request, Server::references),
        request::DocumentHighlightRequest::METHOD => {
            server.reply::<request::DocumentHighlightRequest>(request, Server::occurrences)
        }
        request::PrepareRenameRequest::METHOD => {
            server.reply::<request::PrepareRenameRequest>(request, Server::prepare_rename)
        }
        request::Rename::METHOD => server.reply::<request::Rename>(request, Server::rename),
        request::CodeActionRequest::METHOD => server.reply::<request::CodeActionRequest>(request, Server::fixes),
        request::Formatting::METHOD => server.reply::<request::Formatting>(request, Server::format),
        request::DocumentSymbolRequest::METHOD => {
            server.reply::<request::DocumentSymbolRequest>(request, Server::outline)
        }
        request::SemanticTokensFullRequest::METHOD => {
            server.reply::<request::SemanticTokensFullRequest>(request, Server::colours)
        }
        other => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("`{other}` is not supported")),
    }
}

/// A `Server` has a method for each kind of request.
struct Server<'a> {
    documents: &'a Documents,
    formats: &'a Formats,
}

impl Server<'_> {
    /// Parses a request's parameters, calls its handler, and builds the response.
    fn reply<M: Method>(&self, request: Request, handle: fn(&Self, M::Params) -> Answer<M>) -> Response {
        match serde_json::from_value(request.params).map(|params| handle(self, params)) {
            Ok(Ok(result)) => Response::new_ok(request.id, result),
            Ok(Err(reason)) => Response::new_err(request.id, ErrorCode::RequestFailed as i32, reason),
            Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    /// Asks about a place, and also gives the file that it is in.
    fn at<T>(
        &self,
        place: &TextDocumentPositionParams,
        ask: impl FnOnce(&Workspace, &str, u32) -> T,
    ) -> Result<(Rc<Source>, T), String> {
        let source = self.documents.by_uri(&place.text_document.uri)?;
        let offset = convert::offset(&source, place.position);
        let answer = self.documents.with_workspace(&[&source.path], |workspace| ask(workspace, &source.path, offset));
        Ok((source, answer))
    }

    fn complete(&self, params: lsp::CompletionParams) -> Answer<request::Completion> {
        let (source, found) = self.at(&params.text_document_position, |it, path, offset| it.complete(path, offset))?;
        let range = convert::range(&source, found.start, found.end);
        let items = found.items.into_iter().enumerate().map(|(rank, item)| lsp::CompletionItem {
            kind: Some(tokens::completion_kind(item.class)),
            detail: Some(item.detail).filter(|detail| !detail.is_empty()),
            documentation: (!item.help.is_empty())
                .then(|| lsp::Documentation::MarkupContent(markup(&self.formats.completion, None, &item.help))),
            sort_text: Some(format!("{rank:07}")),
            text_edit: Some(lsp::TextEdit::new(range, item.label.clone()).into()),
            label: item.label,
            ..Default::default()
        });
        Ok(Some(items.collect::<Vec<_>>().into()))
    }

    fn hover(&self, params: lsp::HoverParams) -> Answer<request::HoverRequest> {
        let (source, hover) =
            self.at(&params.text_document_position_params, |it, path, offset| it.hover(path, offset))?;
        Ok(hover.map(|hover| {
            let contents = markup(&self.formats.hover, Some(&hover.code), &hover.text);
            let range = Some(convert::range(&source, hover.start, hover.end));
            lsp::Hover { contents: lsp::HoverContents::Markup(contents), range }
        }))
    }

    fn definition(&self, params: lsp::GotoDefinitionParams) -> Answer<request::GotoDefinition> {
        let (_, found) =
            self.at(&params.text_document_position_params, |it, path, offset| it.definition(path, offset))?;
        Ok(self.locate(found.as_slice())?.pop().map(Into::into))
    }

    fn references(&self, params: lsp::ReferenceParams) -> Answer<request::References> {
        let (_, found) = self.at(&params.text_document_position, |it, path, offset| it.references(path, offset))?;
        self.locate(found.get(usize::from(!params.context.include_declaration)..).unwrap_or_default()).map(Some)
    }

    fn occurrences(&self, params: lsp::DocumentHighlightParams) -> Answer<request::DocumentHighlightRequest> {
        let (source, found) =
            self.at(&params.text_document_position_params, |it, path, offset| it.references(path, offset))?;
        let identity = self.documents.identity(&source.path);
        let here =
            found.chunk_by(|a, b| a.path == b.path).filter(|run| self.documents.identity(&run[0].path) == identity);
        Ok(Some(
            here.flatten()
                .map(|it| lsp::DocumentHighlight { range: convert::range(&source, it.start, it.end), kind: None })
                .collect(),
        ))
    }

    fn prepare_rename(&self, params: TextDocumentPositionParams) -> Answer<request::PrepareRenameRequest> {
        let (source, name) = self.at(&params, |it, path, offset| it.renamable(path, offset))?;
        Ok(name.map(|name| lsp::PrepareRenameResponse::Range(convert::range(&source, name.start, name.end))))
    }

    fn rename(&self, params: lsp::RenameParams) -> Answer<request::Rename> {
        let (_, edits) =
            self.at(&params.text_document_position, |it, path, offset| it.rename(path, offset, &params.new_name))?;
        self.edit(&edits?).map(Some)
    }

    fn fixes(&self, params: lsp::CodeActionParams) -> Answer<request::CodeActionRequest> {
        let source = self.documents.by_uri(&params.text_document.uri)?;
        let [start, end] = [params.range.start, params.range.end].map(|position| convert::offset(&source, position));
        let fixes =
            self.documents.with_workspace(&[&source.path], |workspace| workspace.fixes(&source.path, start, end));
        let action = |fix: ide::QuickFix| {
            let (edit, kind) = (Some(self.edit(&fix.edits)?), Some(lsp::CodeActionKind::QUICKFIX));
            Ok(lsp::CodeAction { title: fix.title, kind, edit, ..Default::default() }.into())
        };
        fixes.into_iter().map(action).collect::<Result<_, _>>().map(Some)
    }

    /// Formats a document. One with syntax errors is left as it is, since its diagnostics already say why.
    fn format(&self, params: lsp::DocumentFormattingParams) -> Answer<request::Formatting> {
        let source = self.documents.by_uri(&params.text_document.uri)?;
        Ok(kind_of(&source).and_then(|kind| format(&source.text, kind).ok()).map(|text| {
            let (text, whole) =
                (convert::with_line_ends_of(&source, &text), convert::range(&source, 0, source.text.len() as u32));
            Vec::from_iter((text != source.text).then(|| lsp::TextEdit::new(whole, text)))
        }))
    }

    fn outline(&self, params: lsp::DocumentSymbolParams) -> Answer<request::DocumentSymbolRequest> {
        let source = self.documents.by_uri(&params.text_document.uri)?;
        let symbol = |heading: ide::Heading| {
            let range = convert::range(&source, heading.start, heading.end);
            #[expect(deprecated, reason = "the struct cannot be made without its `deprecated` field")]
            lsp::DocumentSymbol {
                name: heading.name,
                detail: heading.kind.map(|kind| kind.name().to_owned()),
                kind: symbol_kind(heading.kind),
                tags: None,
                deprecated: None,
                range,
                selection_range: range,
                children: None,
            }
        };
        Ok(kind_of(&source)
            .map(|kind| ide::outline(&source.text, kind).into_iter().map(symbol).collect::<Vec<_>>().into()))
    }

    fn colours(&self, params: lsp::SemanticTokensParams) -> Answer<request::SemanticTokensFullRequest> {
        let source = self.documents.by_uri(&params.text_document.uri)?;
        Ok(kind_of(&source)
            .map(|kind| lsp::SemanticTokens { result_id: None, data: tokens::semantic_tokens(&source, kind) }.into()))
    }

    fn file(&self, path: &str) -> Result<(Uri, Rc<Source>), String> {
        Ok((self.documents.uri(path).ok_or_else(|| format!("{path} has no URI"))?, self.documents.source(path)?))
    }

    fn locate(&self, locations: &[ide::Location]) -> Result<Vec<lsp::Location>, String> {
        let mut located = Vec::new();
        for run in locations.chunk_by(|a, b| a.path == b.path) {
            let (uri, source) = self.file(&run[0].path)?;
            located.extend(
                run.iter().map(|it| lsp::Location::new(uri.clone(), convert::range(&source, it.start, it.end))),
            );
        }
        Ok(located)
    }

    fn edit(&self, edits: &[ide::TextEdit]) -> Result<lsp::WorkspaceEdit, String> {
        let mut changes: BTreeMap<String, (Uri, Vec<lsp::TextEdit>)> = BTreeMap::new();
        for run in edits.chunk_by(|a, b| a.location.path == b.location.path) {
            let (uri, source) = self.file(&run[0].location.path)?;
            let translate = |ide::TextEdit { location, text }: &ide::TextEdit| {
                lsp::TextEdit::new(
                    convert::range(&source, location.start, location.end),
                    convert::with_line_ends_of(&source, text),
                )
            };
            changes.entry(uri.to_string()).or_insert((uri, Vec::new())).1.extend(run.iter().map(translate));
        }
        Ok(lsp::WorkspaceEdit::new(changes.into_values().collect()))
    }
}

/// Gives the kind of code that a file holds. A sheet holds none, so it is never formatted, outlined or coloured.
fn kind_of(source: &Source) -> Option<FileKind> {
    (!is_sheet(&source.path)).then(|| FileKind::of(&source.path).unwrap_or(FileKind::Ledger))
}

/// Writes some code, if there is any, above some prose.
fn markup(kind: &MarkupKind, code: Option<&str>, prose: &str) -> MarkupContent {
    let (code, prose) = match kind {
        MarkupKind::Markdown => (code.map(|code| format!("```ledger\n{code}\n```\n\n")), convert::markdown(prose)),
        MarkupKind::PlainText => (code.map(|code| format!("{code}\n\n")), prose.to_owned()),
    };
    MarkupContent { kind: kind.clone(), value: (code.unwrap_or_default() + &prose).trim_end().to_owned() }
}

fn symbol_kind(kind: Option<SymbolKind>) -> lsp::SymbolKind {
    match kind {
        Some(SymbolKind::Stat | SymbolKind::Pool | SymbolKind::Link) => lsp::SymbolKind::PROPERTY,
        Some(SymbolKind::Constant | SymbolKind::Variable | SymbolKind::Measure) => lsp::SymbolKind::CONSTANT,
        Some(SymbolKind::Tag | SymbolKind::Stage) => lsp::SymbolKind::ENUM_MEMBER,
        Some(SymbolKind::Effect) => lsp::SymbolKind::STRUCT,
        Some(SymbolKind::Ability | SymbolKind::Behaviour) => lsp::SymbolKind::METHOD,
        Some(SymbolKind::Archetype) => lsp::SymbolKind::CLASS,
        Some(SymbolKind::Event) => lsp::SymbolKind::EVENT,
        Some(SymbolKind::Field | SymbolKind::Column) => lsp::SymbolKind::FIELD,
        Some(SymbolKind::Formula | SymbolKind::Matrix | SymbolKind::Action) => lsp::SymbolKind::FUNCTION,
        Some(SymbolKind::Table) => lsp::SymbolKind::ARRAY,
        Some(SymbolKind::Row) => lsp::SymbolKind::ENUM_MEMBER,
        None => lsp::SymbolKind::FUNCTION,
    }
}
