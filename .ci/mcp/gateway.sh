#!/usr/bin/env bash
# What the stages that compose servers share. They set $scratch and $senn.
# shellcheck disable=SC2154

hub() { "$senn" agenthub "$@" --folder-path Shared; }

# Sets $token and $token_id. It is granted each server that is created.
create_agent() {
  local both
  both=$("$senn" token create agent --all-scopes --scope={contacts,places,animals,work_items,listings,letters}.write \
    --rate-limit 1000000 --output-filter "join(' ', [Id, Token])")
  # shellcheck disable=SC2034
  read -r token_id token <<<"$both"
}

# serve_on_loopback NAME COMMAND...: starts a server that writes its URL to the file $scratch/NAME.
serve_on_loopback() {
  start "$scratch/$1.log" "${@:2}" "$scratch/$1"
  wait_until test -s "$scratch/$1"
}

# create_server TYPE SLUG OPTION...: waits for its tools, and prints its path.
create_server() {
  local url
  url=$(hub mcp create "$1" --slug "$2" --wait "${@:3}" --output-filter McpUrl) &&
    hub mcp grant "$2" --token "$token_id" >/dev/null &&
    echo "/mcp/${url#*/mcp/}"
}
