# Written by tests/released/record.py. Never edit it: this is what users have on disk.
.claude drwxr-xr-x:
  projects drwxr-xr-x:
    <root-with-dashes>-home-dev--groundcrew-worktrees-todo-txt-claude drwx------:
      35d864d3-128a-4f17-b101-9683c32cde41.jsonl -rw------- 1798892538.817: |
        {"parentUuid":null,"isSidechain":false,"promptId":"19d1599a-725c-43ee-807f-afa80bf23f20","type":"user","message":{"role":"user","content":"Think of a fruit "},"uuid":"b883994d-47b3-4336-830e-6db08e737845","timestamp":"2027-01-02T12:22:17.714Z","permissionMode":"bypassPermissions","origin":{"kind":"human"},"promptSource":"typed","turnOrigin":"human","turnPromptId":"19d1599a-725c-43ee-807f-afa80bf23f20","turnPosition":{"promptIndex":1,"turnIndex":1},"userType":"external","entrypoint":"cli","cwd":"<root>/home/dev/.groundcrew/worktrees/todo-txt-claude","sessionId":"35d864d3-128a-4f17-b101-9683c32cde41","version":"2.1.358","gitBranch":"HEAD"}
        {"parentUuid":"b883994d-47b3-4336-830e-6db08e737845","isSidechain":false,"message":{"id":"msg_71cfddd7369f486f8f0a296c07cb9d69","type":"message","role":"assistant","model":"claude-opus-5-6","content":[{"type":"text","text":"My first thought was tangerine."}],"usage":{"input_tokens":100,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"output_tokens":10,"output_tokens_details":{"thinking_tokens":0},"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},"service_tier":"standard","cache_creation":{"ephemeral_1h_input_tokens":0,"ephemeral_5m_input_tokens":0},"inference_geo":"","iterations":[],"speed":"standard","fallback_credit":null},"stop_reason":"end_turn","stop_details":null},"apiBlockIndex":0,"requestRef":"5ae82e87-8fab-4830-a7fd-51d91e488f0e","requestedModel":"claude-opus-5-6","promptCacheRequested":"5m","type":"assistant","uuid":"41d778e3-f84f-496d-9773-850fb7ab429c","timestamp":"2027-01-02T12:22:17.758Z","effort":"medium","perTurnEffort":"medium","madeBy":"model","session_id":"35d864d3-128a-4f17-b101-9683c32cde41","userType":"external","entrypoint":"cli","cwd":"<root>/home/dev/.groundcrew/worktrees/todo-txt-claude","sessionId":"35d864d3-128a-4f17-b101-9683c32cde41","version":"2.1.358","gitBranch":"HEAD"}
      memory drwxr-xr-x: {}
.claude.json -rw-r--r-- 1798892537.310: '{"hasCompletedOnboarding": true}'
.codex drwxr-xr-x:
  config.toml -rw-r--r-- 1798892537.310: |
    model = "stand-in"
    model_provider = "stand-in"

    [model_providers.stand-in]
    name = "stand-in"
    base_url = "http://127.0.0.1:8642/v1"
    env_key = "OPENAI_API_KEY"
    wire_api = "responses"
  sessions drwxr-xr-x:
    groundcrew drwxr-xr-x:
      <stem home/dev/.groundcrew/worktrees/todo-txt-codex> drwx------:
        2027 drwxr-xr-x:
          01 drwxr-xr-x:
            02 drwxr-xr-x:
              rollout-2027-01-02T12-22-18-01a2d659-caf5-72d3-8197-bf5eb674cf5c.jsonl -rw-r--r-- 1798892538.818: |
                {"timestamp":"2027-01-02T12:22:18.658Z","ordinal":0,"type":"session_meta","payload":{"account_scoped":true,"session_id":"01a2d659-caf5-72d3-8197-bf5eb674cf5c","id":"01a2d659-caf5-72d3-8197-bf5eb674cf5c","timestamp":"2027-01-02T12:22:18.614Z","cwd":"<root>/home/dev/.groundcrew/worktrees/todo-txt-codex","runtime_workspace_roots":["<root>/home/dev/.groundcrew/worktrees/todo-txt-codex"],"originator":"codex-tui","cli_version":"0.177.4","source":"cli","thread_source":"user","model_provider":"stand-in","history_mode":"paginated","context_window":{"window_id":"01a2d659-caf6-7fe3-8878-e8988578fafc"}}}
                {"timestamp":"2027-01-02T12:22:18.658Z","ordinal":1,"type":"event_msg","payload":{"type":"task_started","turn_attribution":{"turn_id":"01a2d659-cb1c-7d70-9b25-becd185dc933","turn_trigger":"user","parent_turn_id":null,"initiating_agent_path":null,"root_turn_id":"01a2d659-cb1c-7d70-9b25-becd185dc933"},"turn_id":"01a2d659-cb1c-7d70-9b25-becd185dc933","root_turn_id":"01a2d659-cb1c-7d70-9b25-becd185dc933","started_at":1798892538,"model_context_window":258400,"collaboration_mode_kind":"default"}}
                {"timestamp":"2027-01-02T12:22:18.680Z","ordinal":2,"type":"response_item","payload":{"type":"message","id":"msg_01a2d659-cb38-75c2-a072-81a354dc355c","role":"user","content":[{"type":"input_text","text":"Think of a fruit"}],"internal_chat_message_metadata_passthrough":{"turn_id":"01a2d659-cb1c-7d70-9b25-becd185dc933","create_time":1798892538.680726,"content_item_kinds":["user.text"],"content_item_metadata":[{"provenance":{"type":"user"}}]}},"metadata":{"history_sequence":3,"sampled_through_sequence":0,"retained_source":{"id":{"message_id":"msg_01a2d659-cb38-75c2-a072-81a354dc355c","turn_id":"01a2d659-cb1c-7d70-9b25-becd185dc933","role":"user"},"revision":"retained_01a2d659-cb38-75c2-a072-81b0ca13e81a","complete":true},"client_authored":false,"user_input_order":0}}
                {"timestamp":"2027-01-02T12:22:18.681Z","ordinal":3,"type":"event_msg","payload":{"type":"item_completed","thread_id":"01a2d659-caf5-72d3-8197-bf5eb674cf5c","turn_id":"01a2d659-cb1c-7d70-9b25-becd185dc933","item":{"type":"UserMessage","id":"01a2d659-cb38-75c2-a072-819f0526f970","client_id":"abe2372d-9594-4eff-844f-b5e4328d2161","content":[{"type":"text","text":"Think of a fruit","text_elements":[]}]},"started_at_ms":1798892538681,"completed_at_ms":1798892538681}}
                {"timestamp":"2027-01-02T12:22:18.701Z","ordinal":4,"type":"event_msg","payload":{"type":"item_completed","thread_id":"01a2d659-caf5-72d3-8197-bf5eb674cf5c","turn_id":"01a2d659-cb1c-7d70-9b25-becd185dc933","item":{"type":"AgentMessage","id":"msg_775fd45f6973435e9fd4aaa34715eaf0","content":[{"type":"Text","text":"My first thought was tangerine."}]},"started_at_ms":1798892538701,"completed_at_ms":1798892538701}}
                {"timestamp":"2027-01-02T12:22:18.703Z","ordinal":5,"type":"response_item","payload":{"type":"message","id":"msg_775fd45f6973435e9fd4aaa34715eaf0","role":"assistant","content":[{"type":"output_text","text":"My first thought was tangerine."}],"internal_chat_message_metadata_passthrough":{"turn_id":"01a2d659-cb1c-7d70-9b25-becd185dc933","content_item_kinds":["unknown"]}},"metadata":{"history_sequence":4,"sampled_through_sequence":3,"retained_source":{"id":{"message_id":"msg_775fd45f6973435e9fd4aaa34715eaf0","turn_id":"01a2d659-cb1c-7d70-9b25-becd185dc933","role":"assistant"},"revision":"retained_01a2d659-cb4f-7ad3-97f8-33fb288c98c9","complete":true},"client_authored":false,"user_input_order":1}}
                {"timestamp":"2027-01-02T12:22:18.706Z","ordinal":6,"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":100,"cached_input_tokens":0,"cache_write_input_tokens":0,"output_tokens":10,"reasoning_output_tokens":0,"total_tokens":110},"last_token_usage":{"input_tokens":100,"cached_input_tokens":0,"cache_write_input_tokens":0,"output_tokens":10,"reasoning_output_tokens":0,"total_tokens":110},"last_usage_includes_reasoning":false,"model_context_window":258400},"rate_limits":{"limit_id":"codex","limit_name":null,"primary":null,"secondary":null,"credits":null,"individual_limit":null,"spend_control_reached":null,"plan_type":null,"rate_limit_reached_type":null}}}
                {"timestamp":"2027-01-02T12:22:18.714Z","ordinal":7,"type":"event_msg","payload":{"type":"task_complete","root_turn_id":"01a2d659-cb1c-7d70-9b25-becd185dc933","turn_id":"01a2d659-cb1c-7d70-9b25-becd185dc933","last_agent_message":"My first thought was tangerine.","started_at":1798892538,"completed_at":1798892538,"duration_ms":60,"time_to_first_token_ms":47}}
.config drwxr-xr-x:
  groundcrew drwxr-xr-x:
    crew.config.jsonc -rw-r--r-- 1798892535.578: |
      // With a comment and trailing commas.
      {
        "workspace": { "baseDirectory": "~/dev", "prepareWorktree": "echo prepared > .prepared" },
        "sources": [{ "kind": "todo-txt" }, { "kind": "desk" }],
        "agents": {
          "default": "obedient",
          "profiles": {
            "obedient": { "command": "agent {{prompt}}", "resume": "agent {{sessionId}} {{prompt}}" },
            "claude": {},
            "codex": {},
          },
        },
        "orchestrator": { "maximumInProgress": 5 },
        "sandbox": { "network": ["localhost:8642"] },
        "prompts": { "initial": "{{title}}" },
      }
    task-sources drwxr-xr-x:
      desk drwxr-xr-x:
        list -rwxr-xr-x 1798892535.578: |
          #!/bin/sh
          cd "$GROUNDCREW_SOURCE_SCRATCH"
          tasks='{"id": "failed", "title": "Port the reports"}'
          grep -qs delivered heard || tasks="$tasks"', {"id": "unsent", "title": "Compare the queues"}'
          echo '{"ok": true, "data": {"tasks": ['"$tasks"']}}'
        source.json -rw-r--r-- 1798892535.578: "{\"protocolVersion\": 1, \"commands\": {\"list\": \"list\", \"update\": \"update\"}}\n"
        update -rwxr-xr-x 1798892535.578: |
          #!/bin/sh
          cd "$GROUNDCREW_SOURCE_SCRATCH"
          [ -e down ] && exec echo '{"ok": false, "error": {"message": "the desk is down"}}'
          echo "$(cat)" >> heard
          echo '{"ok": true, "data": {"result": "ok"}}'
.gitconfig -rw-r--r-- 1798892535.578: "[user]\n\tname = Tester\n\temail = tester@example.com\n"
.local drwxr-xr-x:
  state drwxr-xr-x:
    groundcrew drwxr-xr-x:
      accepted-configs drwx------:
        <stem home/side/crew.config.jsonc> -rw------- 1798892535.641: <root>/home/side/crew.config.jsonc
      attic drwx------:
        todo-txt-attic drwxr-xr-x:
          20270102T122219.973Z drwx------:
            entry.json -rw------- 1798892539.974: |
              {
                "version": 1,
                "taskId": "todo-txt:attic",
                "slug": "todo-txt-attic",
                "stamp": "20270102T122219.973Z",
                "savedAt": "2027-01-02T12:22:19.973Z",
                "branch": "crew/todo-txt-attic",
                "summary": "2 commits in api, 3 changed files (api/app.txt, api/parser.txt, api/draft.txt), 2 ignored files (api/.env, api/.prepared), 1 loose file (findings.md)",
                "repos": {
                  "api": {
                    "clone": "<root>/home/dev/api",
                    "branchTip": "3199f87349496b209b6de8444660a37f161435d0",
                    "otherTips": [
                      "6115994dd0baee7a30ee3b2ba5caf2e6ecba201f"
                    ]
                  }
                },
                "deleted": [
                  "YXBpL2FwcC50eHQ="
                ]
              }
            files drwx------:
              api drwxr-xr-x:
                .env -rw------- 1798892539.980: "TOKEN=attic\n"
                .prepared -rw------- 1798892539.980: "prepared\n"
                draft.txt -rw------- 1798892539.979: "untracked\n"
                parser.txt -rw------- 1798892539.979: "changed\n"
              findings.md -rw------- 1798892539.980: "findings\n"
            record.json -rw------- 1798892539.974: '{"version":1,"taskId":"todo-txt:attic","runId":"r_596b728f","source":"todo-txt","agentProfile":"obedient","state":"complete","outcome":"stopped","resumeCount":0,"sessionName":"crew-todo-txt-attic","sessionId":"0c360ba5-9319-4b0a-85b1-99688909e132","workspaceDirectory":"<root>/home/dev/.groundcrew/worktrees/todo-txt-attic","repos":["api"],"artifacts":[],"events":[{"ts":"2027-01-02T12:22:19.748Z","event":"claimed"},{"ts":"2027-01-02T12:22:19.813Z","event":"launched"},{"ts":"2027-01-02T12:22:19.967Z","event":"completed","detail":"stopped"}],"title":"Try the other parser","configFile":"<root>/home/.config/groundcrew/crew.config.jsonc","baseDirectory":"<root>/home/dev","branch":"crew/todo-txt-attic","listing":"54030a72"}'
      dispatch.json -rw------- 1798892540.821: |
        {
          "version": 1,
          "verdicts": {
            "todo-txt:blocked": {
              "skipReason": "ineligible",
              "detail": "blocked: line 8 has blocked:paused",
              "ts": "2027-01-02T12:22:20.821Z"
            },
            "desk:failed": {
              "skipReason": "ineligible",
              "detail": "its last run ended failed; `crew start desk:failed` runs it again",
              "ts": "2027-01-02T12:22:20.821Z"
            },
            "desk:unsent": {
              "skipReason": "ineligible",
              "detail": "its source has yet to hear how its last run ended",
              "ts": "2027-01-02T12:22:20.821Z"
            }
          }
        }
      groundcrew.jsonl -rw------- 1798892540.858: |
        {"ts":"2027-01-02T12:22:17.439Z","level":"info","module":"workspace","event":"fetch_started","repo":"api","msg":"fetching api from origin"}
        {"ts":"2027-01-02T12:22:17.461Z","level":"info","module":"dispatch","event":"task_claimed","taskId":"todo-txt:claude","runId":"r_f43f453c","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:17.466Z","level":"info","module":"workspace","event":"hook_started","taskId":"todo-txt:claude","repo":"api","msg":"todo-txt:claude: preparing api: echo prepared > .prepared"}
        {"ts":"2027-01-02T12:22:17.489Z","level":"info","module":"workspace","event":"worktree_created","taskId":"todo-txt:claude","repo":"api"}
        {"ts":"2027-01-02T12:22:17.505Z","level":"info","module":"session","event":"session_started","msg":"todo-txt:claude: claude is running in crew-todo-txt-claude","taskId":"todo-txt:claude","runId":"r_f43f453c","sessionId":"35d864d3-128a-4f17-b101-9683c32cde41","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:17.879Z","level":"info","module":"run","event":"run_paused","taskId":"todo-txt:claude","runId":"r_f43f453c","sessionId":"35d864d3-128a-4f17-b101-9683c32cde41","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:17.991Z","level":"info","module":"workspace","event":"fetch_started","repo":"api","msg":"fetching api from origin"}
        {"ts":"2027-01-02T12:22:18.016Z","level":"info","module":"dispatch","event":"task_claimed","taskId":"todo-txt:codex","runId":"r_2ab13bfa","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:18.021Z","level":"info","module":"workspace","event":"hook_started","taskId":"todo-txt:codex","repo":"api","msg":"todo-txt:codex: preparing api: echo prepared > .prepared"}
        {"ts":"2027-01-02T12:22:18.045Z","level":"info","module":"workspace","event":"worktree_created","taskId":"todo-txt:codex","repo":"api"}
        {"ts":"2027-01-02T12:22:18.061Z","level":"info","module":"session","event":"session_started","msg":"todo-txt:codex: codex is running in crew-todo-txt-codex","taskId":"todo-txt:codex","runId":"r_2ab13bfa","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:18.519Z","level":"warn","module":"sandbox","event":"egress_denied","taskId":"todo-txt:codex","runId":"r_2ab13bfa","msg":"the sandbox denied raw.githubusercontent.com:443","host":"raw.githubusercontent.com:443"}
        {"ts":"2027-01-02T12:22:18.531Z","level":"warn","module":"sandbox","event":"egress_denied","taskId":"todo-txt:codex","runId":"r_2ab13bfa","msg":"the sandbox denied github.com:443","host":"github.com:443"}
        {"ts":"2027-01-02T12:22:18.649Z","level":"warn","module":"sandbox","event":"egress_denied","taskId":"todo-txt:codex","runId":"r_2ab13bfa","msg":"the sandbox denied api.github.com:443","host":"api.github.com:443"}
        {"ts":"2027-01-02T12:22:18.658Z","level":"warn","module":"sandbox","event":"egress_denied","taskId":"todo-txt:codex","runId":"r_2ab13bfa","msg":"the sandbox denied chatgpt.com:443","host":"chatgpt.com:443"}
        {"ts":"2027-01-02T12:22:18.768Z","level":"info","module":"run","event":"run_paused","taskId":"todo-txt:codex","runId":"r_2ab13bfa","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:18.891Z","level":"info","module":"workspace","event":"fetch_started","repo":"api","msg":"fetching api from origin"}
        {"ts":"2027-01-02T12:22:18.912Z","level":"info","module":"dispatch","event":"task_claimed","taskId":"todo-txt:paused","runId":"r_b8dc25fa","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:18.916Z","level":"info","module":"workspace","event":"hook_started","taskId":"todo-txt:paused","repo":"api","msg":"todo-txt:paused: preparing api: echo prepared > .prepared"}
        {"ts":"2027-01-02T12:22:18.939Z","level":"info","module":"workspace","event":"worktree_created","taskId":"todo-txt:paused","repo":"api"}
        {"ts":"2027-01-02T12:22:18.952Z","level":"info","module":"session","event":"session_started","msg":"todo-txt:paused: obedient is running in crew-todo-txt-paused","taskId":"todo-txt:paused","runId":"r_b8dc25fa","sessionId":"7fcc1d80-77b4-4458-9aa5-e4ca3c0a38d5","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:19.140Z","level":"info","module":"run","event":"progress_reported","taskId":"todo-txt:paused","runId":"r_b8dc25fa","sessionId":"7fcc1d80-77b4-4458-9aa5-e4ca3c0a38d5","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:19.164Z","level":"info","module":"run","event":"writeback_sent","taskId":"todo-txt:paused","runId":"r_b8dc25fa","source":"todo-txt","type":"progress"}
        {"ts":"2027-01-02T12:22:19.223Z","level":"info","module":"run","event":"run_paused","taskId":"todo-txt:paused","runId":"r_b8dc25fa","sessionId":"7fcc1d80-77b4-4458-9aa5-e4ca3c0a38d5","source":"todo-txt","reason":"Waiting for a decision"}
        {"ts":"2027-01-02T12:22:19.383Z","level":"info","module":"workspace","event":"fetch_started","repo":"api","msg":"fetching api from origin"}
        {"ts":"2027-01-02T12:22:19.405Z","level":"info","module":"dispatch","event":"task_claimed","taskId":"todo-txt:limit-login-attempts-9068dc","runId":"r_043f2f80","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:19.411Z","level":"info","module":"workspace","event":"hook_started","taskId":"todo-txt:limit-login-attempts-9068dc","repo":"api","msg":"todo-txt:limit-login-attempts-9068dc: preparing api: echo prepared > .prepared"}
        {"ts":"2027-01-02T12:22:19.434Z","level":"info","module":"workspace","event":"worktree_created","taskId":"todo-txt:limit-login-attempts-9068dc","repo":"api"}
        {"ts":"2027-01-02T12:22:19.448Z","level":"info","module":"session","event":"session_started","msg":"todo-txt:limit-login-attempts-9068dc: obedient is running in crew-todo-txt-limit-login-attempts-9068dc","taskId":"todo-txt:limit-login-attempts-9068dc","runId":"r_043f2f80","sessionId":"8da6ebf6-8285-4b38-a329-fc5f4353d196","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:19.553Z","level":"info","module":"run","event":"artifact_added","taskId":"todo-txt:limit-login-attempts-9068dc","runId":"r_043f2f80","sessionId":"8da6ebf6-8285-4b38-a329-fc5f4353d196","source":"todo-txt","repo":"api"}
        {"ts":"2027-01-02T12:22:19.628Z","level":"info","module":"run","event":"writeback_sent","taskId":"todo-txt:limit-login-attempts-9068dc","runId":"r_043f2f80","source":"todo-txt","type":"completed"}
        {"ts":"2027-01-02T12:22:19.629Z","level":"info","module":"run","event":"run_completed","taskId":"todo-txt:limit-login-attempts-9068dc","runId":"r_043f2f80","sessionId":"8da6ebf6-8285-4b38-a329-fc5f4353d196","source":"todo-txt","outcome":"delivered"}
        {"ts":"2027-01-02T12:22:19.750Z","level":"info","module":"workspace","event":"fetch_started","repo":"api","msg":"fetching api from origin"}
        {"ts":"2027-01-02T12:22:19.773Z","level":"info","module":"dispatch","event":"task_claimed","taskId":"todo-txt:attic","runId":"r_596b728f","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:19.778Z","level":"info","module":"workspace","event":"hook_started","taskId":"todo-txt:attic","repo":"api","msg":"todo-txt:attic: preparing api: echo prepared > .prepared"}
        {"ts":"2027-01-02T12:22:19.800Z","level":"info","module":"workspace","event":"worktree_created","taskId":"todo-txt:attic","repo":"api"}
        {"ts":"2027-01-02T12:22:19.814Z","level":"info","module":"session","event":"session_started","msg":"todo-txt:attic: obedient is running in crew-todo-txt-attic","taskId":"todo-txt:attic","runId":"r_596b728f","sessionId":"0c360ba5-9319-4b0a-85b1-99688909e132","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:19.966Z","level":"info","module":"run","event":"writeback_sent","taskId":"todo-txt:attic","runId":"r_596b728f","source":"todo-txt","type":"completed"}
        {"ts":"2027-01-02T12:22:19.967Z","level":"info","module":"run","event":"run_completed","taskId":"todo-txt:attic","runId":"r_596b728f","sessionId":"0c360ba5-9319-4b0a-85b1-99688909e132","source":"todo-txt","outcome":"stopped"}
        {"ts":"2027-01-02T12:22:19.986Z","level":"info","module":"workspace","event":"work_saved","msg":"todo-txt:attic: saved 2 commits in api, 3 changed files (api/app.txt, api/parser.txt, api/draft.txt), 2 ignored files (api/.env, api/.prepared), 1 loose file (findings.md) to the attic (<root>/home/.local/state/groundcrew/attic/todo-txt-attic/20270102T122219.973Z); `crew restore todo-txt:attic` brings it back","taskId":"todo-txt:attic","runId":"r_596b728f","sessionId":"0c360ba5-9319-4b0a-85b1-99688909e132","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:19.987Z","level":"info","module":"dispatch","event":"task_cleaned","taskId":"todo-txt:attic","runId":"r_596b728f","sessionId":"0c360ba5-9319-4b0a-85b1-99688909e132","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:20.051Z","level":"info","module":"workspace","event":"fetch_started","repo":"api","msg":"fetching api from origin"}
        {"ts":"2027-01-02T12:22:20.066Z","level":"info","module":"dispatch","event":"task_claimed","taskId":"todo-txt:running","runId":"r_95af353f","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:20.070Z","level":"info","module":"workspace","event":"hook_started","taskId":"todo-txt:running","repo":"api","msg":"todo-txt:running: preparing api: echo prepared > .prepared"}
        {"ts":"2027-01-02T12:22:20.071Z","level":"info","module":"workspace","event":"worktree_created","taskId":"todo-txt:running","repo":"api"}
        {"ts":"2027-01-02T12:22:20.080Z","level":"info","module":"session","event":"session_started","msg":"todo-txt:running: obedient is running in crew-todo-txt-running","taskId":"todo-txt:running","runId":"r_95af353f","sessionId":"e793a0ea-3672-47ad-be08-23721c4dcbba","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:20.177Z","level":"info","module":"dispatch","event":"task_claimed","taskId":"desk:failed","runId":"r_4af56878","source":"desk"}
        {"ts":"2027-01-02T12:22:20.189Z","level":"info","module":"session","event":"session_started","msg":"desk:failed: obedient is running in crew-desk-failed","taskId":"desk:failed","runId":"r_4af56878","sessionId":"ddad3b88-c30d-495f-96d6-1e6ba8053a52","source":"desk"}
        {"ts":"2027-01-02T12:22:20.300Z","level":"info","module":"run","event":"writeback_sent","taskId":"desk:failed","runId":"r_4af56878","source":"desk","type":"completed"}
        {"ts":"2027-01-02T12:22:20.301Z","level":"info","module":"run","event":"run_completed","taskId":"desk:failed","runId":"r_4af56878","sessionId":"ddad3b88-c30d-495f-96d6-1e6ba8053a52","source":"desk","outcome":"failed"}
        {"ts":"2027-01-02T12:22:20.365Z","level":"info","module":"dispatch","event":"task_cleaned","taskId":"desk:failed","runId":"r_4af56878","sessionId":"ddad3b88-c30d-495f-96d6-1e6ba8053a52","source":"desk"}
        {"ts":"2027-01-02T12:22:20.430Z","level":"info","module":"dispatch","event":"task_claimed","taskId":"desk:unsent","runId":"r_2b14d225","source":"desk"}
        {"ts":"2027-01-02T12:22:20.441Z","level":"info","module":"session","event":"session_started","msg":"desk:unsent: obedient is running in crew-desk-unsent","taskId":"desk:unsent","runId":"r_2b14d225","sessionId":"11375f00-7fb2-443c-8a4b-f9bca1f35f5a","source":"desk"}
        {"ts":"2027-01-02T12:22:20.537Z","level":"info","module":"run","event":"artifact_added","taskId":"desk:unsent","runId":"r_2b14d225","sessionId":"11375f00-7fb2-443c-8a4b-f9bca1f35f5a","source":"desk"}
        {"ts":"2027-01-02T12:22:20.600Z","level":"info","module":"run","event":"progress_reported","taskId":"desk:unsent","runId":"r_2b14d225","sessionId":"11375f00-7fb2-443c-8a4b-f9bca1f35f5a","source":"desk"}
        {"ts":"2027-01-02T12:22:20.609Z","level":"warn","module":"run","event":"writeback_failed","taskId":"desk:unsent","runId":"r_2b14d225","source":"desk","msg":"desk:unsent: the source has not heard \"progress\", and each tick will try again: the desk is down"}
        {"ts":"2027-01-02T12:22:20.665Z","level":"warn","module":"run","event":"writeback_failed","taskId":"desk:unsent","runId":"r_2b14d225","source":"desk","msg":"desk:unsent: the source has not heard \"progress\", and each tick will try again: the desk is down"}
        {"ts":"2027-01-02T12:22:20.672Z","level":"warn","module":"run","event":"writeback_failed","taskId":"desk:unsent","runId":"r_2b14d225","source":"desk","msg":"desk:unsent: the source has not heard \"completed\", and each tick will try again: the desk is down"}
        {"ts":"2027-01-02T12:22:20.673Z","level":"info","module":"run","event":"run_completed","taskId":"desk:unsent","runId":"r_2b14d225","sessionId":"11375f00-7fb2-443c-8a4b-f9bca1f35f5a","source":"desk","outcome":"delivered"}
        {"ts":"2027-01-02T12:22:20.782Z","level":"warn","module":"run","event":"writeback_failed","taskId":"desk:unsent","runId":"r_2b14d225","source":"desk","msg":"desk:unsent: the source has not heard \"progress\", and each tick will try again: the desk is down"}
        {"ts":"2027-01-02T12:22:20.789Z","level":"warn","module":"run","event":"writeback_failed","taskId":"desk:unsent","runId":"r_2b14d225","source":"desk","msg":"desk:unsent: the source has not heard \"completed\", and each tick will try again: the desk is down"}
        {"ts":"2027-01-02T12:22:20.800Z","level":"info","module":"workspace","event":"fetch_started","repo":"api","msg":"fetching api from origin"}
        {"ts":"2027-01-02T12:22:20.821Z","level":"info","module":"dispatch","event":"task_claimed","taskId":"todo-txt:cut-off","runId":"r_878dd2d1","source":"todo-txt"}
        {"ts":"2027-01-02T12:22:20.821Z","level":"info","module":"dispatch","event":"task_skipped","msg":"blocked: line 8 has blocked:paused","taskId":"todo-txt:blocked","source":"todo-txt","skipReason":"ineligible"}
        {"ts":"2027-01-02T12:22:20.821Z","level":"info","module":"dispatch","event":"task_skipped","msg":"its last run ended failed; `crew start desk:failed` runs it again","taskId":"desk:failed","source":"desk","skipReason":"ineligible"}
        {"ts":"2027-01-02T12:22:20.821Z","level":"info","module":"dispatch","event":"task_skipped","msg":"its source has yet to hear how its last run ended","taskId":"desk:unsent","source":"desk","skipReason":"ineligible"}
        {"ts":"2027-01-02T12:22:20.825Z","level":"info","module":"workspace","event":"hook_started","taskId":"todo-txt:cut-off","repo":"api","msg":"todo-txt:cut-off: preparing api: echo prepared > .prepared"}
        {"ts":"2027-01-02T12:22:20.848Z","level":"info","module":"workspace","event":"worktree_created","taskId":"todo-txt:cut-off","repo":"api"}
        {"ts":"2027-01-02T12:22:20.857Z","level":"info","module":"session","event":"session_started","msg":"todo-txt:cut-off: obedient is running in crew-todo-txt-cut-off","taskId":"todo-txt:cut-off","runId":"r_878dd2d1","sessionId":"10beabd7-f52c-4bcf-9e3c-c81163d8db32","source":"todo-txt"}
      last-good-configs drwx------:
        <stem home/.config/groundcrew/crew.config.jsonc> -rw------- 1798892540.849: '{"workspace":{"baseDirectory":"~/dev","prepareWorktree":"echo prepared > .prepared"},"sources":[{"kind":"todo-txt"},{"kind":"desk"}],"agents":{"default":"obedient","profiles":{"obedient":{"command":"agent {{prompt}}","resume":"agent {{sessionId}} {{prompt}}"},"claude":{},"codex":{}}},"orchestrator":{"maximumInProgress":5},"git":{},"sandbox":{"network":["localhost:8642"]},"prompts":{"initial":"{{title}}"},"logging":{}}'
      ledger drwx------:
        desk-failed-dbb12057.json -rw------- 1798892540.301: |
          {
            "version": 1,
            "taskId": "desk:failed",
            "last": {
              "runId": "r_4af56878",
              "ending": {
                "outcome": "failed"
              },
              "listing": "eca403d9",
              "settledAt": "2027-01-02T12:22:20.300Z",
              "acknowledged": true
            }
          }
        desk-unsent-12958268.json -rw------- 1798892540.789: |
          {
            "version": 1,
            "taskId": "desk:unsent",
            "outbox": [
              {
                "event": {
                  "type": "progress",
                  "runId": "r_2b14d225",
                  "note": "Two compared"
                },
                "attempts": 3,
                "error": "the desk is down"
              },
              {
                "event": {
                  "type": "completed",
                  "runId": "r_2b14d225",
                  "outcome": "delivered",
                  "artifacts": [
                    {
                      "kind": "other",
                      "locator": "queues.md"
                    }
                  ],
                  "message": "Take the first"
                },
                "attempts": 2,
                "error": "the desk is down"
              }
            ],
            "last": {
              "runId": "r_2b14d225",
              "ending": {
                "outcome": "delivered",
                "message": "Take the first"
              },
              "listing": "a385eb0d"
            }
          }
        todo-txt-attic-456f76a2.json -rw------- 1798892539.967: |
          {
            "version": 1,
            "taskId": "todo-txt:attic",
            "last": {
              "runId": "r_596b728f",
              "ending": {
                "outcome": "stopped"
              },
              "listing": "54030a72",
              "settledAt": "2027-01-02T12:22:19.966Z",
              "acknowledged": true,
              "withdrawnAt": "2027-01-02T12:22:19.966Z"
            }
          }
        todo-txt-limit-login-attempts-9068dc-af2ed0a3.json -rw------- 1798892539.629: |
          {
            "version": 1,
            "taskId": "todo-txt:limit-login-attempts-9068dc",
            "last": {
              "runId": "r_043f2f80",
              "ending": {
                "outcome": "delivered",
                "message": "Five a minute"
              },
              "listing": "4798420b",
              "settledAt": "2027-01-02T12:22:19.628Z",
              "acknowledged": true,
              "withdrawnAt": "2027-01-02T12:22:19.628Z"
            }
          }
      locks drwx------: {}
      runs drwx------:
        desk-unsent.json -rw------- 1798892540.674: |
          {
            "version": 1,
            "taskId": "desk:unsent",
            "runId": "r_2b14d225",
            "source": "desk",
            "agentProfile": "obedient",
            "state": "complete",
            "outcome": "delivered",
            "resumeCount": 0,
            "sessionName": "crew-desk-unsent",
            "sessionId": "11375f00-7fb2-443c-8a4b-f9bca1f35f5a",
            "workspaceDirectory": "<root>/home/dev/.groundcrew/worktrees/desk-unsent",
            "repos": [],
            "artifacts": [
              {
                "kind": "other",
                "locator": "queues.md"
              }
            ],
            "events": [
              {
                "ts": "2027-01-02T12:22:20.422Z",
                "event": "claimed"
              },
              {
                "ts": "2027-01-02T12:22:20.440Z",
                "event": "launched"
              },
              {
                "ts": "2027-01-02T12:22:20.536Z",
                "event": "artifact_added",
                "detail": "queues.md"
              },
              {
                "ts": "2027-01-02T12:22:20.600Z",
                "event": "progress",
                "detail": "Two compared"
              },
              {
                "ts": "2027-01-02T12:22:20.673Z",
                "event": "completed",
                "detail": "delivered: Take the first"
              }
            ],
            "title": "Compare the queues",
            "message": "Take the first",
            "configFile": "<root>/home/.config/groundcrew/crew.config.jsonc",
            "baseDirectory": "<root>/home/dev",
            "branch": "crew/desk-unsent",
            "listing": "a385eb0d"
          }
        todo-txt-claude.json -rw------- 1798892537.879: |
          {
            "version": 1,
            "taskId": "todo-txt:claude",
            "runId": "r_f43f453c",
            "source": "todo-txt",
            "agentProfile": "claude",
            "state": "paused",
            "resumeCount": 0,
            "sessionName": "crew-todo-txt-claude",
            "sessionId": "35d864d3-128a-4f17-b101-9683c32cde41",
            "workspaceDirectory": "<root>/home/dev/.groundcrew/worktrees/todo-txt-claude",
            "repos": [
              "api"
            ],
            "artifacts": [],
            "events": [
              {
                "ts": "2027-01-02T12:22:17.437Z",
                "event": "claimed"
              },
              {
                "ts": "2027-01-02T12:22:17.504Z",
                "event": "launched"
              },
              {
                "ts": "2027-01-02T12:22:17.878Z",
                "event": "paused"
              }
            ],
            "title": "Think of a fruit",
            "configFile": "<root>/home/.config/groundcrew/crew.config.jsonc",
            "baseDirectory": "<root>/home/dev",
            "branch": "crew/todo-txt-claude",
            "listing": "2556d077"
          }
        todo-txt-codex.json -rw------- 1798892538.768: |
          {
            "version": 1,
            "taskId": "todo-txt:codex",
            "runId": "r_2ab13bfa",
            "source": "todo-txt",
            "agentProfile": "codex",
            "state": "paused",
            "resumeCount": 0,
            "sessionName": "crew-todo-txt-codex",
            "workspaceDirectory": "<root>/home/dev/.groundcrew/worktrees/todo-txt-codex",
            "repos": [
              "api"
            ],
            "artifacts": [],
            "events": [
              {
                "ts": "2027-01-02T12:22:17.989Z",
                "event": "claimed"
              },
              {
                "ts": "2027-01-02T12:22:18.061Z",
                "event": "launched"
              },
              {
                "ts": "2027-01-02T12:22:18.767Z",
                "event": "paused"
              }
            ],
            "title": "Think of a fruit",
            "configFile": "<root>/home/.config/groundcrew/crew.config.jsonc",
            "baseDirectory": "<root>/home/dev",
            "branch": "crew/todo-txt-codex",
            "listing": "d39f95e9"
          }
        todo-txt-cut-off.json -rw------- 1798892540.858: |
          {
            "version": 1,
            "taskId": "todo-txt:cut-off",
            "runId": "r_878dd2d1",
            "source": "todo-txt",
            "agentProfile": "obedient",
            "state": "running",
            "resumeCount": 0,
            "sessionName": "crew-todo-txt-cut-off",
            "sessionId": "10beabd7-f52c-4bcf-9e3c-c81163d8db32",
            "workspaceDirectory": "<root>/home/dev/.groundcrew/worktrees/todo-txt-cut-off",
            "repos": [
              "api"
            ],
            "artifacts": [],
            "events": [
              {
                "ts": "2027-01-02T12:22:20.797Z",
                "event": "claimed"
              },
              {
                "ts": "2027-01-02T12:22:20.857Z",
                "event": "launched"
              }
            ],
            "title": "Index the orders",
            "configFile": "<root>/home/.config/groundcrew/crew.config.jsonc",
            "baseDirectory": "<root>/home/dev",
            "branch": "crew/todo-txt-cut-off",
            "listing": "4a3c41f4"
          }
        todo-txt-limit-login-attempts-9068dc.json -rw------- 1798892539.629: |
          {
            "version": 1,
            "taskId": "todo-txt:limit-login-attempts-9068dc",
            "runId": "r_043f2f80",
            "source": "todo-txt",
            "agentProfile": "obedient",
            "state": "complete",
            "outcome": "delivered",
            "resumeCount": 0,
            "sessionName": "crew-todo-txt-limit-login-attempts-9068dc",
            "sessionId": "8da6ebf6-8285-4b38-a329-fc5f4353d196",
            "workspaceDirectory": "<root>/home/dev/.groundcrew/worktrees/todo-txt-limit-login-attempts-9068dc",
            "repos": [
              "api"
            ],
            "artifacts": [
              {
                "kind": "pr",
                "locator": "https://forge.example/api/pull/7",
                "title": "Limits",
                "repo": "api"
              }
            ],
            "events": [
              {
                "ts": "2027-01-02T12:22:19.380Z",
                "event": "claimed"
              },
              {
                "ts": "2027-01-02T12:22:19.447Z",
                "event": "launched"
              },
              {
                "ts": "2027-01-02T12:22:19.552Z",
                "event": "artifact_added",
                "detail": "https://forge.example/api/pull/7"
              },
              {
                "ts": "2027-01-02T12:22:19.629Z",
                "event": "completed",
                "detail": "delivered: Five a minute"
              }
            ],
            "title": "Limit login attempts",
            "message": "Five a minute",
            "configFile": "<root>/home/.config/groundcrew/crew.config.jsonc",
            "baseDirectory": "<root>/home/dev",
            "branch": "crew/todo-txt-limit-login-attempts-9068dc",
            "listing": "4798420b"
          }
        todo-txt-paused.json -rw------- 1798892539.223: |
          {
            "version": 1,
            "taskId": "todo-txt:paused",
            "runId": "r_b8dc25fa",
            "source": "todo-txt",
            "agentProfile": "obedient",
            "state": "paused",
            "resumeCount": 0,
            "sessionName": "crew-todo-txt-paused",
            "sessionId": "7fcc1d80-77b4-4458-9aa5-e4ca3c0a38d5",
            "workspaceDirectory": "<root>/home/dev/.groundcrew/worktrees/todo-txt-paused",
            "repos": [
              "api"
            ],
            "artifacts": [],
            "events": [
              {
                "ts": "2027-01-02T12:22:18.889Z",
                "event": "claimed"
              },
              {
                "ts": "2027-01-02T12:22:18.952Z",
                "event": "launched"
              },
              {
                "ts": "2027-01-02T12:22:19.139Z",
                "event": "progress",
                "detail": "Half way"
              },
              {
                "ts": "2027-01-02T12:22:19.223Z",
                "event": "paused",
                "detail": "Waiting for a decision"
              }
            ],
            "title": "Split the settings",
            "configFile": "<root>/home/.config/groundcrew/crew.config.jsonc",
            "baseDirectory": "<root>/home/dev",
            "branch": "crew/todo-txt-paused",
            "listing": "efb778a0"
          }
        todo-txt-running.json -rw------- 1798892540.080: |
          {
            "version": 1,
            "taskId": "todo-txt:running",
            "runId": "r_95af353f",
            "source": "todo-txt",
            "agentProfile": "obedient",
            "state": "running",
            "resumeCount": 0,
            "sessionName": "crew-todo-txt-running",
            "sessionId": "e793a0ea-3672-47ad-be08-23721c4dcbba",
            "workspaceDirectory": "<root>/home/dev/.groundcrew/worktrees/todo-txt-running",
            "repos": [
              "api"
            ],
            "artifacts": [],
            "events": [
              {
                "ts": "2027-01-02T12:22:20.049Z",
                "event": "claimed"
              },
              {
                "ts": "2027-01-02T12:22:20.079Z",
                "event": "launched"
              }
            ],
            "title": "Cache the price list",
            "configFile": "<root>/home/.config/groundcrew/crew.config.jsonc",
            "baseDirectory": "<root>/home/dev",
            "branch": "crew/todo-txt-running",
            "listing": "75b4ffeb"
          }
      sessions drwxr-xr-x:
        desk-unsent drwx------:
          agent.sh -rw------- 1798892540.435: |
            trap : INT QUIT; trap 'exit 143' TERM; trap 'exit 129' HUP
            crew_prompt='Compare the queues'
            crew_model=''
            crew_sessionId=11375f00-7fb2-443c-8a4b-f9bca1f35f5a
            agent "$crew_prompt"
          bin drwx------:
            crew -rwx------ 1798892540.438: |
              #!/bin/sh
              export GROUNDCREW_SUPERVISOR=<root>/home/.local/state/groundcrew/sessions/desk-unsent/sandbox/kit/supervisor
              exec <installation>/python3 -IS <root>/checkout/groundcrew/sandbox/inside/ask.py crew "$@"
          environment.sh -rw------- 1798892540.441: ''
          exit-status -rw-r--r-- 1798892540.685: "0\n"
          last-screen -rw-r--r-- 1798892540.681: |+
            arguments: Compare the queues
            ready
            echo verdict > queues.md; crew artifact add queues.md
            <<<
            Reported queues.md (other) for desk:unsent.
            >>> 0
            crew progress 'Two compared'; crew done --message 'Take the first'
            <<<
            Noted for desk:unsent.
            warning: desk:unsent: the source has not heard "progress", and each tick will try again: the desk is down
            desk:unsent is complete: delivered.
            warning: desk:unsent: the source has not heard "progress", and each tick will try again: the desk is down
            warning: desk:unsent: the source has not heard "completed", and each tick will try again: the desk is down
            >>> 0


































          lifeline prw-------: ''
          started -rw-r--r-- 1798892540.441: "r_2b14d225 9999999\n"
          wrapper.sh -rw------- 1798892540.438: |
            trap : INT QUIT TERM
            exec 9<> <root>/home/.local/state/groundcrew/sessions/desk-unsent/lifeline
            echo r_2b14d225 $$ > <root>/home/.local/state/groundcrew/sessions/desk-unsent/started
            . <root>/home/.local/state/groundcrew/sessions/desk-unsent/environment.sh
            : > <root>/home/.local/state/groundcrew/sessions/desk-unsent/environment.sh
            cd <root>/home/dev/.groundcrew/worktrees/desk-unsent && <installation>/python3 -E -P -m groundcrew.sandbox desk-unsent 9>&-
            status=$?
            TMUX_TMPDIR=<root> /usr/bin/tmux -L released capture-pane -p -J -t "$TMUX_PANE" > <root>/home/.local/state/groundcrew/sessions/desk-unsent/last-screen
            echo $status > <root>/home/.local/state/groundcrew/sessions/desk-unsent/exit-status
            [ -p <root>/home/.local/state/groundcrew/bell ] && echo 1<> <root>/home/.local/state/groundcrew/bell
        todo-txt-claude drwxr-xr-x:
          agent.sh -rw------- 1798892537.492: |
            trap : INT QUIT; trap 'exit 143' TERM; trap 'exit 129' HUP
            crew_prompt='Think of a fruit'
            crew_model=''
            crew_sessionId=35d864d3-128a-4f17-b101-9683c32cde41
            claude --session-id "$crew_sessionId" --dangerously-skip-permissions --settings '{"skipDangerousModePermissionPrompt":true}' -- "$crew_prompt"' '
          bin drwx------:
            crew -rwx------ 1798892537.498: |
              #!/bin/sh
              export GROUNDCREW_SUPERVISOR=<root>/home/.local/state/groundcrew/sessions/todo-txt-claude/sandbox/kit/supervisor
              exec <installation>/python3 -IS <root>/checkout/groundcrew/sandbox/inside/ask.py crew "$@"
          environment.sh -rw------- 1798892537.502: ''
          exit-status -rw-r--r-- 1798892537.905: "143\n"
          last-screen -rw-r--r-- 1798892538.817: ''
          lifeline prw-------: ''
          started -rw-r--r-- 1798892537.502: "r_f43f453c 9999999\n"
          wrapper.sh -rw------- 1798892537.498: |
            trap : INT QUIT TERM
            exec 9<> <root>/home/.local/state/groundcrew/sessions/todo-txt-claude/lifeline
            echo r_f43f453c $$ > <root>/home/.local/state/groundcrew/sessions/todo-txt-claude/started
            . <root>/home/.local/state/groundcrew/sessions/todo-txt-claude/environment.sh
            : > <root>/home/.local/state/groundcrew/sessions/todo-txt-claude/environment.sh
            cd <root>/home/dev/.groundcrew/worktrees/todo-txt-claude && <installation>/python3 -E -P -m groundcrew.sandbox todo-txt-claude 9>&-
            status=$?
            TMUX_TMPDIR=<root> /usr/bin/tmux -L released capture-pane -p -J -t "$TMUX_PANE" > <root>/home/.local/state/groundcrew/sessions/todo-txt-claude/last-screen
            echo $status > <root>/home/.local/state/groundcrew/sessions/todo-txt-claude/exit-status
            [ -p <root>/home/.local/state/groundcrew/bell ] && echo 1<> <root>/home/.local/state/groundcrew/bell
        todo-txt-codex drwxr-xr-x:
          agent.sh -rw------- 1798892538.049: |
            trap : INT QUIT; trap 'exit 143' TERM; trap 'exit 129' HUP
            crew_prompt='Think of a fruit'
            crew_model=''
            crew_sessionId=''
            codex --no-daemon -c 'projects={ "<root>/home/dev/.groundcrew/worktrees/todo-txt-codex"={trust_level="trusted"}, "<root>/home/dev/.groundcrew/worktrees/todo-txt-codex/api"={trust_level="trusted"} }' -c allow_login_shell=false -c check_for_update_on_startup=false --dangerously-bypass-approvals-and-sandbox -- "$crew_prompt"
          bin drwx------:
            crew -rwx------ 1798892538.054: |
              #!/bin/sh
              export GROUNDCREW_SUPERVISOR=<root>/home/.local/state/groundcrew/sessions/todo-txt-codex/sandbox/kit/supervisor
              exec <installation>/python3 -IS <root>/checkout/groundcrew/sandbox/inside/ask.py crew "$@"
          conversation-began -rw------- 1798892538.045: ''
          denied-hosts -rw-r--r-- 1798892538.658: |
            raw.githubusercontent.com
            github.com
            api.github.com
            chatgpt.com
          environment.sh -rw------- 1798892538.061: ''
          exit-status -rw-r--r-- 1798892538.805: "143\n"
          last-screen -rw-r--r-- 1798892538.818: "\u203A Think of a fruit                                                                                                                                              \n\u2022 My first thought was tangerine.\n  stand-in default \xB7 ~/dev/.groundcrew/worktrees/todo-txt-codex \xB7 Think of a fruit                                                                              \n"
          lifeline prw-------: ''
          started -rw-r--r-- 1798892538.061: "r_2ab13bfa 9999999\n"
          wrapper.sh -rw------- 1798892538.055: |
            trap : INT QUIT TERM
            exec 9<> <root>/home/.local/state/groundcrew/sessions/todo-txt-codex/lifeline
            echo r_2ab13bfa $$ > <root>/home/.local/state/groundcrew/sessions/todo-txt-codex/started
            . <root>/home/.local/state/groundcrew/sessions/todo-txt-codex/environment.sh
            : > <root>/home/.local/state/groundcrew/sessions/todo-txt-codex/environment.sh
            cd <root>/home/dev/.groundcrew/worktrees/todo-txt-codex && <installation>/python3 -E -P -m groundcrew.sandbox todo-txt-codex 9>&-
            status=$?
            TMUX_TMPDIR=<root> /usr/bin/tmux -L released capture-pane -p -J -t "$TMUX_PANE" > <root>/home/.local/state/groundcrew/sessions/todo-txt-codex/last-screen
            echo $status > <root>/home/.local/state/groundcrew/sessions/todo-txt-codex/exit-status
            [ -p <root>/home/.local/state/groundcrew/bell ] && echo 1<> <root>/home/.local/state/groundcrew/bell
        todo-txt-cut-off drwxr-xr-x:
          agent.sh -rw------- 1798892540.850: |
            trap : INT QUIT; trap 'exit 143' TERM; trap 'exit 129' HUP
            crew_prompt='Index the orders'
            crew_model=''
            crew_sessionId=10beabd7-f52c-4bcf-9e3c-c81163d8db32
            agent "$crew_prompt"
          bin drwx------:
            crew -rwx------ 1798892540.855: |
              #!/bin/sh
              export GROUNDCREW_SUPERVISOR=<root>/home/.local/state/groundcrew/sessions/todo-txt-cut-off/sandbox/kit/supervisor
              exec <installation>/python3 -IS <root>/checkout/groundcrew/sandbox/inside/ask.py crew "$@"
          environment.sh -rw------- 1798892540.858: ''
          lifeline prw-------: ''
          sandbox drwxr-xr-x:
            address -rw------- 1798892540.982: /proc/9999999/fd/15 4026532258
            clones drwx------:
              <stem home/dev/.groundcrew/worktrees/todo-txt-cut-off/api>-1798892540825539527 -rw------- 1798892540.854: '{"common": "<root>/home/dev/api/.git", "branch": "crew/todo-txt-cut-off", "own": "<root>/home/dev/api/.git/worktrees/api5", "refs": [{"common": "<root>/home/dev/api/.git", "name": "refs/heads/crew/todo-txt-cut-off", "own_folder": "<root>/home/dev/api/.git/worktrees/api5/sandbox-heads"}, {"common": "<root>/home/dev/api/.git", "name": "refs/remotes/origin/crew/todo-txt-cut-off", "own_folder": "<root>/home/dev/api/.git/worktrees/api5/sandbox-pushed"}]}'
          started -rw-r--r-- 1798892540.858: "r_878dd2d1 9999999\n"
          wrapper.sh -rw------- 1798892540.855: |
            trap : INT QUIT TERM
            exec 9<> <root>/home/.local/state/groundcrew/sessions/todo-txt-cut-off/lifeline
            echo r_878dd2d1 $$ > <root>/home/.local/state/groundcrew/sessions/todo-txt-cut-off/started
            . <root>/home/.local/state/groundcrew/sessions/todo-txt-cut-off/environment.sh
            : > <root>/home/.local/state/groundcrew/sessions/todo-txt-cut-off/environment.sh
            cd <root>/home/dev/.groundcrew/worktrees/todo-txt-cut-off && <installation>/python3 -E -P -m groundcrew.sandbox todo-txt-cut-off 9>&-
            status=$?
            TMUX_TMPDIR=<root> /usr/bin/tmux -L released capture-pane -p -J -t "$TMUX_PANE" > <root>/home/.local/state/groundcrew/sessions/todo-txt-cut-off/last-screen
            echo $status > <root>/home/.local/state/groundcrew/sessions/todo-txt-cut-off/exit-status
            [ -p <root>/home/.local/state/groundcrew/bell ] && echo 1<> <root>/home/.local/state/groundcrew/bell
        todo-txt-limit-login-attempts-9068dc drwxr-xr-x:
          agent.sh -rw------- 1798892539.435: |
            trap : INT QUIT; trap 'exit 143' TERM; trap 'exit 129' HUP
            crew_prompt='Limit login attempts'
            crew_model=''
            crew_sessionId=8da6ebf6-8285-4b38-a329-fc5f4353d196
            agent "$crew_prompt"
          bin drwx------:
            crew -rwx------ 1798892539.441: |
              #!/bin/sh
              export GROUNDCREW_SUPERVISOR=<root>/home/.local/state/groundcrew/sessions/todo-txt-limit-login-attempts-9068dc/sandbox/kit/supervisor
              exec <installation>/python3 -IS <root>/checkout/groundcrew/sandbox/inside/ask.py crew "$@"
          environment.sh -rw------- 1798892539.445: ''
          exit-status -rw-r--r-- 1798892539.655: "0\n"
          last-screen -rw-r--r-- 1798892539.655: |+
            arguments: Limit login attempts
            ready
            cd api; echo limit > limit.txt; git add limit.txt; git commit -qm 'Limit the attempts'; crew artifact add https://forge.example/api/pull/7 --kind pr --title Limits --repo api; crew done --message 'Five a minute'
            <<<
            Reported https://forge.example/api/pull/7 (pr) for todo-txt:limit-login-attempts-9068dc.
            todo-txt:limit-login-attempts-9068dc is complete: delivered.
            >>> 0








































          lifeline prw-------: ''
          started -rw-r--r-- 1798892539.445: "r_043f2f80 9999999\n"
          wrapper.sh -rw------- 1798892539.441: |
            trap : INT QUIT TERM
            exec 9<> <root>/home/.local/state/groundcrew/sessions/todo-txt-limit-login-attempts-9068dc/lifeline
            echo r_043f2f80 $$ > <root>/home/.local/state/groundcrew/sessions/todo-txt-limit-login-attempts-9068dc/started
            . <root>/home/.local/state/groundcrew/sessions/todo-txt-limit-login-attempts-9068dc/environment.sh
            : > <root>/home/.local/state/groundcrew/sessions/todo-txt-limit-login-attempts-9068dc/environment.sh
            cd <root>/home/dev/.groundcrew/worktrees/todo-txt-limit-login-attempts-9068dc && <installation>/python3 -E -P -m groundcrew.sandbox todo-txt-limit-login-attempts-9068dc 9>&-
            status=$?
            TMUX_TMPDIR=<root> /usr/bin/tmux -L released capture-pane -p -J -t "$TMUX_PANE" > <root>/home/.local/state/groundcrew/sessions/todo-txt-limit-login-attempts-9068dc/last-screen
            echo $status > <root>/home/.local/state/groundcrew/sessions/todo-txt-limit-login-attempts-9068dc/exit-status
            [ -p <root>/home/.local/state/groundcrew/bell ] && echo 1<> <root>/home/.local/state/groundcrew/bell
        todo-txt-paused drwxr-xr-x:
          agent.sh -rw------- 1798892538.941: |
            trap : INT QUIT; trap 'exit 143' TERM; trap 'exit 129' HUP
            crew_prompt='Split the settings'
            crew_model=''
            crew_sessionId=7fcc1d80-77b4-4458-9aa5-e4ca3c0a38d5
            agent "$crew_prompt"
          bin drwx------:
            crew -rwx------ 1798892538.946: |
              #!/bin/sh
              export GROUNDCREW_SUPERVISOR=<root>/home/.local/state/groundcrew/sessions/todo-txt-paused/sandbox/kit/supervisor
              exec <installation>/python3 -IS <root>/checkout/groundcrew/sandbox/inside/ask.py crew "$@"
          environment.sh -rw------- 1798892538.953: ''
          exit-status -rw-r--r-- 1798892539.226: "143\n"
          last-screen -rw-r--r-- 1798892539.226: |+
            arguments: Split the settings
            ready
            cd api; echo settings > settings.txt; git add settings.txt; git commit -qm 'Add the settings'; git branch private $(git commit-tree -p HEAD -m 'Try it privately' $(echo private > private.txt; git add private.txt; git write-tree; git reset -q --hard)); git tag milestone $(git commit-tree -p HEAD -m 'Mark a milestone' $(echo tagged > tagged.txt; git add tagged.txt; git write-tree; git reset -q --hard)); echo older > app.txt; git stash push -qm 'older idea'; echo newer > app.txt; echo sketch > sketch.txt; git stash push -qum 'newer idea'; git checkout -qb visited; echo visited > visited.txt; git add visited.txt; git commit -qm 'Work on a side branch'
            <<<

            >>> 0
            cd api; git checkout -q -; echo defaults > defaults.txt; git add defaults.txt; git commit -qm 'Add the defaults'; echo staged > app.txt; git add app.txt; echo unstaged > app.txt; echo untracked > draft.txt; echo TOKEN=paused > .env; echo plan > ../plan.md; crew progress 'Half way'
            <<<
            Noted for todo-txt:paused.
            >>> 0
            Terminated
































          lifeline prw-------: ''
          started -rw-r--r-- 1798892538.953: "r_b8dc25fa 9999999\n"
          wrapper.sh -rw------- 1798892538.946: |
            trap : INT QUIT TERM
            exec 9<> <root>/home/.local/state/groundcrew/sessions/todo-txt-paused/lifeline
            echo r_b8dc25fa $$ > <root>/home/.local/state/groundcrew/sessions/todo-txt-paused/started
            . <root>/home/.local/state/groundcrew/sessions/todo-txt-paused/environment.sh
            : > <root>/home/.local/state/groundcrew/sessions/todo-txt-paused/environment.sh
            cd <root>/home/dev/.groundcrew/worktrees/todo-txt-paused && <installation>/python3 -E -P -m groundcrew.sandbox todo-txt-paused 9>&-
            status=$?
            TMUX_TMPDIR=<root> /usr/bin/tmux -L released capture-pane -p -J -t "$TMUX_PANE" > <root>/home/.local/state/groundcrew/sessions/todo-txt-paused/last-screen
            echo $status > <root>/home/.local/state/groundcrew/sessions/todo-txt-paused/exit-status
            [ -p <root>/home/.local/state/groundcrew/bell ] && echo 1<> <root>/home/.local/state/groundcrew/bell
        todo-txt-running drwx------:
          agent.sh -rw------- 1798892540.073: |
            trap : INT QUIT; trap 'exit 143' TERM; trap 'exit 129' HUP
            crew_prompt='Cache the price list'
            crew_model=''
            crew_sessionId=e793a0ea-3672-47ad-be08-23721c4dcbba
            agent "$crew_prompt"
          bin drwx------:
            crew -rwx------ 1798892540.073: |
              #!/bin/sh
              export GROUNDCREW_CONFIG=<root>/home/.config/groundcrew/crew.config.jsonc
              export XDG_CONFIG_HOME=<root>/home/.config
              export XDG_STATE_HOME=<root>/home/.local/state
              exec <installation>/python3 -E -P -m groundcrew "$@"
          environment.sh -rw------- 1798892540.080: ''
          lifeline prw-------: ''
          started -rw-r--r-- 1798892540.080: "r_95af353f 9999999\n"
          wrapper.sh -rw------- 1798892540.073: |
            trap : INT QUIT TERM
            exec 9<> <root>/home/.local/state/groundcrew/sessions/todo-txt-running/lifeline
            echo r_95af353f $$ > <root>/home/.local/state/groundcrew/sessions/todo-txt-running/started
            . <root>/home/.local/state/groundcrew/sessions/todo-txt-running/environment.sh
            : > <root>/home/.local/state/groundcrew/sessions/todo-txt-running/environment.sh
            cd <root>/home/dev/.groundcrew/worktrees/todo-txt-running && /bin/sh <root>/home/.local/state/groundcrew/sessions/todo-txt-running/agent.sh 9>&-
            status=$?
            TMUX_TMPDIR=<root> /usr/bin/tmux -L released capture-pane -p -J -t "$TMUX_PANE" > <root>/home/.local/state/groundcrew/sessions/todo-txt-running/last-screen
            echo $status > <root>/home/.local/state/groundcrew/sessions/todo-txt-running/exit-status
            [ -p <root>/home/.local/state/groundcrew/bell ] && echo 1<> <root>/home/.local/state/groundcrew/bell
      source-scratch drwxr-xr-x:
        desk drwx------:
          heard -rw-r--r-- 1798892540.427: |
            {"id":"failed","event":{"type":"claimed","runId":"r_4af56878"}}
            {"id":"failed","event":{"type":"completed","runId":"r_4af56878","outcome":"failed","artifacts":[]}}
            {"id":"unsent","event":{"type":"claimed","runId":"r_2b14d225"}}
        todo-txt drwx------:
          finished drwxr-xr-x:
            limit-login-attempts-9068dc -rw-r--r-- 1798892539.621: ''
dev drwxr-xr-x:
  .groundcrew drwxr-xr-x:
    worktrees drwxr-xr-x:
      desk-unsent drwxr-xr-x:
        .groundcrew drwxr-xr-x:
          task.json -rw------- 1798892540.430: |
            {
              "version": 1,
              "taskId": "desk:unsent",
              "branch": "crew/desk-unsent",
              "repos": []
            }
        queues.md -rw-r--r-- 1798892540.493: "verdict\n"
      todo-txt-claude drwxr-xr-x:
        .groundcrew drwxr-xr-x:
          staging drwxr-xr-x: {}
          task.json -rw------- 1798892537.462: |
            {
              "version": 1,
              "taskId": "todo-txt:claude",
              "branch": "crew/todo-txt-claude",
              "repos": [
                "api"
              ]
            }
        api drwxr-xr-x:
          .git -rw-r--r-- 1798892537.464: "gitdir: <root>/home/dev/api/.git/worktrees/api\n"
          .gitignore -rw-r--r-- 1798892537.464: |
            .env
            .prepared
          .prepared -rw-r--r-- 1798892537.485: "prepared\n"
          app.txt -rw-r--r-- 1798892537.464: "one\n"
      todo-txt-codex drwxr-xr-x:
        .groundcrew drwxr-xr-x:
          staging drwxr-xr-x: {}
          task.json -rw------- 1798892538.018: |
            {
              "version": 1,
              "taskId": "todo-txt:codex",
              "branch": "crew/todo-txt-codex",
              "repos": [
                "api"
              ]
            }
        api drwxr-xr-x:
          .git -rw-r--r-- 1798892538.020: "gitdir: <root>/home/dev/api/.git/worktrees/api1\n"
          .gitignore -rw-r--r-- 1798892538.020: |
            .env
            .prepared
          .prepared -rw-r--r-- 1798892538.041: "prepared\n"
          app.txt -rw-r--r-- 1798892538.020: "one\n"
      todo-txt-cut-off drwxr-xr-x:
        .groundcrew drwxr-xr-x:
          staging drwxr-xr-x: {}
          task.json -rw------- 1798892540.822: |
            {
              "version": 1,
              "taskId": "todo-txt:cut-off",
              "branch": "crew/todo-txt-cut-off",
              "repos": [
                "api"
              ]
            }
        api drwxr-xr-x:
          .git -rw-r--r-- 1798892540.824: "gitdir: <root>/home/dev/api/.git/worktrees/api5\n"
          .gitignore -rw-r--r-- 1798892540.824: |
            .env
            .prepared
          .prepared -rw-r--r-- 1798892540.841: "prepared\n"
          app.txt -rw-r--r-- 1798892540.824: "one\n"
          index.txt -rw-r--r-- 1798892540.945: "index\n"
      todo-txt-limit-login-attempts-9068dc drwxr-xr-x:
        .groundcrew drwxr-xr-x:
          staging drwxr-xr-x: {}
          task.json -rw------- 1798892539.406: |
            {
              "version": 1,
              "taskId": "todo-txt:limit-login-attempts-9068dc",
              "branch": "crew/todo-txt-limit-login-attempts-9068dc",
              "repos": [
                "api"
              ]
            }
        api drwxr-xr-x:
          .git -rw-r--r-- 1798892539.410: "gitdir: <root>/home/dev/api/.git/worktrees/api3\n"
          .gitignore -rw-r--r-- 1798892539.410: |
            .env
            .prepared
          .prepared -rw-r--r-- 1798892539.429: "prepared\n"
          app.txt -rw-r--r-- 1798892539.410: "one\n"
          limit.txt -rw-r--r-- 1798892539.501: "limit\n"
      todo-txt-paused drwxr-xr-x:
        .groundcrew drwxr-xr-x:
          staging drwxr-xr-x: {}
          task.json -rw------- 1798892538.913: |
            {
              "version": 1,
              "taskId": "todo-txt:paused",
              "branch": "crew/todo-txt-paused",
              "repos": [
                "api"
              ]
            }
        api drwxr-xr-x:
          .env -rw-r--r-- 1798892539.095: "TOKEN=paused\n"
          .git -rw-r--r-- 1798892538.915: "gitdir: <root>/home/dev/api/.git/worktrees/api2\n"
          .gitignore -rw-r--r-- 1798892538.915: |
            .env
            .prepared
          .prepared -rw-r--r-- 1798892538.933: "prepared\n"
          app.txt -rw-r--r-- 1798892539.095: "unstaged\n"
          defaults.txt -rw-r--r-- 1798892539.089: "defaults\n"
          draft.txt -rw-r--r-- 1798892539.095: "untracked\n"
          settings.txt -rw-r--r-- 1798892539.005: "settings\n"
        plan.md -rw-r--r-- 1798892539.095: "plan\n"
      todo-txt-running drwxr-xr-x:
        .groundcrew drwxr-xr-x:
          staging drwxr-xr-x: {}
          task.json -rw------- 1798892540.067: |
            {
              "version": 1,
              "taskId": "todo-txt:running",
              "branch": "crew/todo-txt-running",
              "repos": [
                "api"
              ]
            }
        api drwxr-xr-x:
          .git -rw-r--r-- 1798892540.069: "gitdir: <root>/home/dev/api/.git/worktrees/api4\n"
          .gitignore -rw-r--r-- 1798892540.069: |
            .env
            .prepared
          .prepared -rw-r--r-- 1798892540.071: "prepared\n"
          app.txt -rw-r--r-- 1798892540.069: "one\n"
          cache.txt -rw-r--r-- 1798892540.085: "cache\n"
  api drwxr-xr-x:
    .git drwxr-xr-x:
      HEAD -rw-r--r-- 1798892535.597: "ref: refs/heads/main\n"
      branches drwxr-xr-x: {}
      config -rw-r--r-- 1798892539.983: "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n\tlogallrefupdates = true\n[remote \"origin\"]\n\turl = <root>/home/remotes/api.git\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n[branch \"main\"]\n\tremote = origin\n\tmerge = refs/heads/main\n"
      description -rw-r--r-- 1798892535.594: "Unnamed repository; edit this file 'description' to name the repository.\n"
      hooks drwxr-xr-x: {}
      index -rw-r--r-- 1798892535.598: "100644 bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1 0\t.gitignore\n100644 5626abf0f72e58d7a153368ba57db4c673c0e171 0\tapp.txt\n"
      info drwxr-xr-x:
        exclude -rw-r--r-- 1798892535.594: |
          # git ls-files --others --exclude-from=.git/info/exclude
          # Lines that start with '#' are comments.
          # For a project mostly in C, the following would be a good set of
          # exclude patterns (uncomment them if you want to use them):
          # *.[oa]
          # *~
      logs drwxr-xr-x:
        HEAD -rw-r--r-- 1798892535.597: "0000000000000000000000000000000000000000 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 Tester <tester@example.com> 1798892535 +0000\tclone: from <root>/home/remotes/api.git\n"
        refs drwxr-xr-x:
          heads drwxr-xr-x:
            crew drwxr-xr-x:
              todo-txt-claude -rw-r--r-- 1798892537.462: "0000000000000000000000000000000000000000 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 Tester <tester@example.com> 1798892537 +0000\tbranch: Created from refs/remotes/origin/main\n"
              todo-txt-codex -rw-r--r-- 1798892538.018: "0000000000000000000000000000000000000000 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 Tester <tester@example.com> 1798892538 +0000\tbranch: Created from refs/remotes/origin/main\n"
              todo-txt-cut-off -rw-r--r-- 1798892540.822: "0000000000000000000000000000000000000000 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 Tester <tester@example.com> 1798892540 +0000\tbranch: Created from refs/remotes/origin/main\n"
              todo-txt-limit-login-attempts-9068dc -rw-r--r-- 1798892539.511: "0000000000000000000000000000000000000000 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 Tester <tester@example.com> 1798892539 +0000\tbranch: Created from refs/remotes/origin/main\n4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 3c123ad7a8cd4e9317378f28e4f0d8e2a85b4feb crew <> 1798892539 +0000\tmoved in the sandbox\n"
              todo-txt-paused -rw-r--r-- 1798892539.093: "0000000000000000000000000000000000000000 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 Tester <tester@example.com> 1798892538 +0000\tbranch: Created from refs/remotes/origin/main\n4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 cdc38698263242b3762eee03760e07f8d6ee559c crew <> 1798892539 +0000\tmoved in the sandbox\ncdc38698263242b3762eee03760e07f8d6ee559c b7519fa127bf5bb5c5edcda05dae8025982beec9 crew <> 1798892539 +0000\tmoved in the sandbox\n"
              todo-txt-running -rw-r--r-- 1798892540.092: "0000000000000000000000000000000000000000 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 Tester <tester@example.com> 1798892540 +0000\tbranch: Created from refs/remotes/origin/main\n4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 48b8f1d2b8205006bb92a903faaea4e6af3e69f3 Tester <tester@example.com> 1798892540 +0000\tcommit: Cache the prices\n"
            main -rw-r--r-- 1798892535.597: "0000000000000000000000000000000000000000 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 Tester <tester@example.com> 1798892535 +0000\tclone: from <root>/home/remotes/api.git\n"
            visited -rw-r--r-- 1798892539.060: "0000000000000000000000000000000000000000 cdc38698263242b3762eee03760e07f8d6ee559c Tester <tester@example.com> 1798892539 +0000\tmoved in the sandbox of crew/todo-txt-paused\ncdc38698263242b3762eee03760e07f8d6ee559c 4e43dd2a30dea962d15658ee8d3158fbbf6226be Tester <tester@example.com> 1798892539 +0000\tmoved in the sandbox of crew/todo-txt-paused\n"
          remotes drwxr-xr-x:
            origin drwxr-xr-x:
              HEAD -rw-r--r-- 1798892535.597: "0000000000000000000000000000000000000000 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 Tester <tester@example.com> 1798892535 +0000\tclone: from <root>/home/remotes/api.git\n"
      objects drwxr-xr-x:
        06 drwxr-xr-x:
          cf65390f5df1bdd91fdbf5916992844f595bf6 -r--r--r-- 1798892540.085: |
            blob
            cache
        08 drwxr-xr-x:
          d3225616daea4c16b77808f72241ae745f4184 -r--r--r-- 1798892539.039: |-
            commit
            tree 988d3919fe418c749e689bd72f3538237182b58f
            parent cdc38698263242b3762eee03760e07f8d6ee559c
            parent d8079e078e02213d2e4b3bbbed2b7990997c29ad
            author Tester <tester@example.com> 1798892539 +0000
            committer Tester <tester@example.com> 1798892539 +0000

            On crew/todo-txt-paused: older idea
        10 drwxr-xr-x:
          838112c3c1999c91d3c985bf1abef2c690e842 -r--r--r-- 1798892535.584: |
            tree
            100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
            100644 app.txt 5626abf0f72e58d7a153368ba57db4c673c0e171
        19 drwxr-xr-x:
          d9cc8584ac2c7dcf57d2680375e80f099dc481 -r--r--r-- 1798892539.095: |
            blob
            staged
        1d drwxr-xr-x:
          35a0ca718537816e5221b3acb35de47a1acff5 -r--r--r-- 1798892539.509: |
            blob
            limit
        31 drwxr-xr-x:
          99f87349496b209b6de8444660a37f161435d0 -r--r--r-- 1798892539.874: |
            commit
            tree adb0e80374742a459211c774e6550c61112593e6
            parent 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10
            author Tester <tester@example.com> 1798892539 +0000
            committer Tester <tester@example.com> 1798892539 +0000

            Swap the parser
        36 drwxr-xr-x:
          42e27eec26f10ec760d9adaf23e1a9dfb7cd2e -r--r--r-- 1798892539.059: |
            tree
            100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
            100644 app.txt 5626abf0f72e58d7a153368ba57db4c673c0e171
            100644 settings.txt a01c11a41b3e5f6e6dbd9980f07d7b289a530259
            100644 visited.txt d6c558d6402bd812306b352529594f86f5c8d524
        3c drwxr-xr-x:
          123ad7a8cd4e9317378f28e4f0d8e2a85b4feb -r--r--r-- 1798892539.511: |
            commit
            tree 64fe8ce2fdf282444cd59b4052498b957a52a65e
            parent 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10
            author Tester <tester@example.com> 1798892539 +0000
            committer Tester <tester@example.com> 1798892539 +0000

            Limit the attempts
        3e drwxr-xr-x:
          18ebf09ec44c39a2f23f8f231b8900753e0597 -r--r--r-- 1798892539.014: |
            blob
            private
        44 drwxr-xr-x:
          68bb12e60f72fc61cd9c1be1ae3e06ec35fe10 -r--r--r-- 1798892535.584: |
            commit
            tree 10838112c3c1999c91d3c985bf1abef2c690e842
            author Tester <tester@example.com> 1798892535 +0000
            committer Tester <tester@example.com> 1798892535 +0000

            Start the app
        48 drwxr-xr-x:
          b8f1d2b8205006bb92a903faaea4e6af3e69f3 -r--r--r-- 1798892540.091: |
            commit
            tree 537db243a5993a29f20db4f8ea6f4b0603f7b11e
            parent 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10
            author Tester <tester@example.com> 1798892540 +0000
            committer Tester <tester@example.com> 1798892540 +0000

            Cache the prices
        4e drwxr-xr-x:
          1cbcaf692fab7aebbb89e7638e5060d14414b9 -r--r--r-- 1798892539.048: |
            tree
            100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
            100644 app.txt d58ed19c91e09e9cc931ac08e57009004eebcb52
            100644 settings.txt a01c11a41b3e5f6e6dbd9980f07d7b289a530259
          43dd2a30dea962d15658ee8d3158fbbf6226be -r--r--r-- 1798892539.059: |
            commit
            tree 3642e27eec26f10ec760d9adaf23e1a9dfb7cd2e
            parent cdc38698263242b3762eee03760e07f8d6ee559c
            author Tester <tester@example.com> 1798892539 +0000
            committer Tester <tester@example.com> 1798892539 +0000

            Work on a side branch
        53 drwxr-xr-x:
          7db243a5993a29f20db4f8ea6f4b0603f7b11e -r--r--r-- 1798892540.091: |
            tree
            100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
            100644 app.txt 5626abf0f72e58d7a153368ba57db4c673c0e171
            100644 cache.txt 06cf65390f5df1bdd91fdbf5916992844f595bf6
        56 drwxr-xr-x:
          26abf0f72e58d7a153368ba57db4c673c0e171 -r--r--r-- 1798892535.582: |
            blob
            one
        61 drwxr-xr-x:
          15994dd0baee7a30ee3b2ba5caf2e6ecba201f -r--r--r-- 1798892539.878: |
            commit
            tree e267b98b088fc622a58156e4beef08e76e59aa80
            parent 3199f87349496b209b6de8444660a37f161435d0
            author Tester <tester@example.com> 1798892539 +0000
            committer Tester <tester@example.com> 1798892539 +0000

            Take a wrong turn
        62 drwxr-xr-x:
          8b306f75ad74dc7ba15cd9cb3bc651f240e8fc -r--r--r-- 1798892539.016: |
            tree
            100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
            100644 app.txt 5626abf0f72e58d7a153368ba57db4c673c0e171
            100644 private.txt 3e18ebf09ec44c39a2f23f8f231b8900753e0597
            100644 settings.txt a01c11a41b3e5f6e6dbd9980f07d7b289a530259
        64 drwxr-xr-x:
          fe8ce2fdf282444cd59b4052498b957a52a65e -r--r--r-- 1798892539.510: |
            tree
            100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
            100644 app.txt 5626abf0f72e58d7a153368ba57db4c673c0e171
            100644 limit.txt 1d35a0ca718537816e5221b3acb35de47a1acff5
        66 drwxr-xr-x:
          2a28bf645924123fb327b72db628e3524957d6 -r--r--r-- 1798892539.048: |-
            commit
            tree 4e1cbcaf692fab7aebbb89e7638e5060d14414b9
            parent cdc38698263242b3762eee03760e07f8d6ee559c
            parent d8079e078e02213d2e4b3bbbed2b7990997c29ad
            parent 908237bd11b091f9b178ed595bc78e3e4ed4c001
            author Tester <tester@example.com> 1798892539 +0000
            committer Tester <tester@example.com> 1798892539 +0000

            On crew/todo-txt-paused: newer idea
        76 drwxr-xr-x:
          3d4564dda3173c4f043178399edf6aa3a13edf -r--r--r-- 1798892539.872: |
            blob
            parser
        90 drwxr-xr-x:
          8237bd11b091f9b178ed595bc78e3e4ed4c001 -r--r--r-- 1798892539.045: |
            commit
            tree 953bb9f0843e17a2d3affbbbe4fd772dac61da8c
            author Tester <tester@example.com> 1798892539 +0000
            committer Tester <tester@example.com> 1798892539 +0000

            untracked files on crew/todo-txt-paused: cdc3869 Add the settings
        95 drwxr-xr-x:
          3bb9f0843e17a2d3affbbbe4fd772dac61da8c -r--r--r-- 1798892539.045: |
            tree
            100644 sketch.txt dc36350475d8891e9d56d2bdc5f46116aae8a34d
        98 drwxr-xr-x:
          8d3919fe418c749e689bd72f3538237182b58f -r--r--r-- 1798892539.038: |
            tree
            100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
            100644 app.txt b074d105d8760ac30715e37ec0539d9452310bab
            100644 settings.txt a01c11a41b3e5f6e6dbd9980f07d7b289a530259
        a0 drwxr-xr-x:
          1c11a41b3e5f6e6dbd9980f07d7b289a530259 -r--r--r-- 1798892539.009: |
            blob
            settings
        a2 drwxr-xr-x:
          1ca3cfa6c2741ba0de1bfdf5cc7ff7b5179dd8 -r--r--r-- 1798892539.024: |
            commit
            tree 628b306f75ad74dc7ba15cd9cb3bc651f240e8fc
            parent cdc38698263242b3762eee03760e07f8d6ee559c
            author Tester <tester@example.com> 1798892539 +0000
            committer Tester <tester@example.com> 1798892539 +0000

            Try it privately
        aa drwxr-xr-x:
          e2c104f32f4865312325ad4a2983125e9b662c -r--r--r-- 1798892539.035: |
            commit
            tree c1ddb8446833b86735a46e9d4ffc144bc9b4e9d3
            parent cdc38698263242b3762eee03760e07f8d6ee559c
            author Tester <tester@example.com> 1798892539 +0000
            committer Tester <tester@example.com> 1798892539 +0000

            Mark a milestone
        ad drwxr-xr-x:
          b0e80374742a459211c774e6550c61112593e6 -r--r--r-- 1798892539.874: |
            tree
            100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
            100644 app.txt 5626abf0f72e58d7a153368ba57db4c673c0e171
            100644 parser.txt 763d4564dda3173c4f043178399edf6aa3a13edf
        b0 drwxr-xr-x:
          74d105d8760ac30715e37ec0539d9452310bab -r--r--r-- 1798892539.038: |
            blob
            older
        b4 drwxr-xr-x:
          189c489bdfaa52374fe786bfbb416554531eb2 -r--r--r-- 1798892539.024: |
            blob
            tagged
        b7 drwxr-xr-x:
          519fa127bf5bb5c5edcda05dae8025982beec9 -r--r--r-- 1798892539.093: |
            commit
            tree e866eb9867998f253c45eda6420a2b291dfa83ba
            parent cdc38698263242b3762eee03760e07f8d6ee559c
            author Tester <tester@example.com> 1798892539 +0000
            committer Tester <tester@example.com> 1798892539 +0000

            Add the defaults
        b8 drwxr-xr-x:
          2d38debc728394dbb1ff6fce28e00bd0584b71 -r--r--r-- 1798892539.012: |
            tree
            100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
            100644 app.txt 5626abf0f72e58d7a153368ba57db4c673c0e171
            100644 settings.txt a01c11a41b3e5f6e6dbd9980f07d7b289a530259
        bb drwxr-xr-x:
          6c2c67dbad12e7294d0b5449adc7041cfa0fa1 -r--r--r-- 1798892535.582: |
            blob
            .env
            .prepared
        c1 drwxr-xr-x:
          ddb8446833b86735a46e9d4ffc144bc9b4e9d3 -r--r--r-- 1798892539.026: |
            tree
            100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
            100644 app.txt 5626abf0f72e58d7a153368ba57db4c673c0e171
            100644 settings.txt a01c11a41b3e5f6e6dbd9980f07d7b289a530259
            100644 tagged.txt b4189c489bdfaa52374fe786bfbb416554531eb2
        c3 drwxr-xr-x:
          a7783786f69a9d86887d33de19507f038101fe -r--r--r-- 1798892539.876: |
            blob
            dropped
        cd drwxr-xr-x:
          c38698263242b3762eee03760e07f8d6ee559c -r--r--r-- 1798892539.012: |
            commit
            tree b82d38debc728394dbb1ff6fce28e00bd0584b71
            parent 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10
            author Tester <tester@example.com> 1798892539 +0000
            committer Tester <tester@example.com> 1798892539 +0000

            Add the settings
        d5 drwxr-xr-x:
          8ed19c91e09e9cc931ac08e57009004eebcb52 -r--r--r-- 1798892539.047: |
            blob
            newer
        d6 drwxr-xr-x:
          c558d6402bd812306b352529594f86f5c8d524 -r--r--r-- 1798892539.059: |
            blob
            visited
        d8 drwxr-xr-x:
          079e078e02213d2e4b3bbbed2b7990997c29ad -r--r--r-- 1798892539.043: |
            commit
            tree b82d38debc728394dbb1ff6fce28e00bd0584b71
            parent cdc38698263242b3762eee03760e07f8d6ee559c
            author Tester <tester@example.com> 1798892539 +0000
            committer Tester <tester@example.com> 1798892539 +0000

            index on crew/todo-txt-paused: cdc3869 Add the settings
        dc drwxr-xr-x:
          36350475d8891e9d56d2bdc5f46116aae8a34d -r--r--r-- 1798892539.044: |
            blob
            sketch
        e2 drwxr-xr-x:
          67b98b088fc622a58156e4beef08e76e59aa80 -r--r--r-- 1798892539.878: |
            tree
            100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
            100644 app.txt 5626abf0f72e58d7a153368ba57db4c673c0e171
            100644 dropped.txt c3a7783786f69a9d86887d33de19507f038101fe
            100644 parser.txt 763d4564dda3173c4f043178399edf6aa3a13edf
        e8 drwxr-xr-x:
          66eb9867998f253c45eda6420a2b291dfa83ba -r--r--r-- 1798892539.092: |
            tree
            100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
            100644 app.txt 5626abf0f72e58d7a153368ba57db4c673c0e171
            100644 defaults.txt e94f8140cc002ea77aeda3dae01314d9c3d491a9
            100644 settings.txt a01c11a41b3e5f6e6dbd9980f07d7b289a530259
        e9 drwxr-xr-x:
          4f8140cc002ea77aeda3dae01314d9c3d491a9 -r--r--r-- 1798892539.091: |
            blob
            defaults
        info drwxr-xr-x: {}
        pack drwxr-xr-x: {}
      packed-refs -rw-r--r-- 1798892539.983: "# pack-refs with: peeled fully-peeled sorted \n4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 refs/remotes/origin/main\n"
      refs drwxr-xr-x:
        groundcrew drwxr-xr-x:
          attic drwxr-xr-x:
            todo-txt-attic drwxr-xr-x:
              20270102T122219.973Z drwxr-xr-x:
                3199f8734949 -rw-r--r-- 1798892539.974: "3199f87349496b209b6de8444660a37f161435d0\n"
                6115994dd0ba -rw-r--r-- 1798892539.977: "6115994dd0baee7a30ee3b2ba5caf2e6ecba201f\n"
        heads drwxr-xr-x:
          crew drwxr-xr-x:
            .groundcrew drwxr-xr-x: {}
            todo-txt-claude -rw-r--r-- 1798892537.462: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10\n"
            todo-txt-codex -rw-r--r-- 1798892538.018: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10\n"
            todo-txt-cut-off -rw-r--r-- 1798892540.822: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10\n"
            todo-txt-limit-login-attempts-9068dc -rw-r--r-- 1798892539.511: "3c123ad7a8cd4e9317378f28e4f0d8e2a85b4feb\n"
            todo-txt-paused -rw-r--r-- 1798892539.094: "b7519fa127bf5bb5c5edcda05dae8025982beec9\n"
            todo-txt-running -rw-r--r-- 1798892540.091: "48b8f1d2b8205006bb92a903faaea4e6af3e69f3\n"
          main -rw-r--r-- 1798892535.597: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10\n"
          visited -rw-r--r-- 1798892539.060: "4e43dd2a30dea962d15658ee8d3158fbbf6226be\n"
        remotes drwxr-xr-x:
          origin drwxr-xr-x:
            HEAD -rw-r--r-- 1798892535.597: "ref: refs/remotes/origin/main\n"
            crew drwxr-xr-x:
              .groundcrew drwxr-xr-x: {}
        tags drwxr-xr-x: {}
      worktrees drwxr-xr-x:
        api drwxr-xr-x:
          HEAD -rw-r--r-- 1798892537.464: "ref: refs/heads/crew/todo-txt-claude\n"
          commondir -rw-r--r-- 1798892537.464: "../..\n"
          config.worktree -rw-r--r-- 1798892537.494: ''
          gitdir -rw-r--r-- 1798892537.466: "<root>/home/dev/.groundcrew/worktrees/todo-txt-claude/api/.git\n"
          index -rw-r--r-- 1798892537.464: "100644 bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1 0\t.gitignore\n100644 5626abf0f72e58d7a153368ba57db4c673c0e171 0\tapp.txt\n"
          sandbox drwxr-xr-x:
            HEAD lrwxrwxrwx: <root>/home/dev/api/.git/HEAD
            config -rw-r--r-- 1798892537.496: "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n\tlogallrefupdates = true\n[remote \"origin\"]\n\turl = <root>/home/remotes/api.git\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n[branch \"main\"]\n\tremote = origin\n\tmerge = refs/heads/main\n"
            hooks lrwxrwxrwx: <root>/home/dev/api/.git/hooks
            info lrwxrwxrwx: <root>/home/dev/api/.git/info
            objects drwxr-xr-x:
              info drwxr-xr-x:
                alternates -rw------- 1798892537.495: "<root>/home/dev/api/.git/objects\n"
              pack drwxr-xr-x: {}
            packed-refs lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api/sandbox/packed-refs-1
            packed-refs-1 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api/sandbox/packed-refs-2
            packed-refs-2 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api/sandbox/packed-refs-3
            packed-refs-3 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api/sandbox/packed-refs-4
            packed-refs-4 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api/sandbox/packed-refs-5
            packed-refs-5 lrwxrwxrwx: <root>/home/dev/api/.git/packed-refs
            refs drwxr-xr-x:
              heads drwxr-xr-x:
                crew lrwxrwxrwx: <root>/home/dev/api/.git/refs/heads/crew
                main lrwxrwxrwx: <root>/home/dev/api/.git/refs/heads/main
              remotes drwxr-xr-x:
                origin drwxr-xr-x:
                  HEAD -rw-r--r-- 1798892537.496: "ref: refs/remotes/origin/main\n"
                  crew lrwxrwxrwx: <root>/home/dev/api/.git/refs/remotes/origin/crew
              tags drwxr-xr-x: {}
            worktrees lrwxrwxrwx: <root>/home/dev/api/.git/worktrees
          sandbox-heads drwxr-xr-x:
            .todo-txt-claude -rw-r--r-- 1798892537.471: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10\n"
            todo-txt-claude -rw-r--r-- 1798892537.471: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10\n"
          sandbox-pushed drwxr-xr-x: {}
        api1 drwxr-xr-x:
          HEAD -rw-r--r-- 1798892538.020: "ref: refs/heads/crew/todo-txt-codex\n"
          commondir -rw-r--r-- 1798892538.020: "../..\n"
          config.worktree -rw-r--r-- 1798892538.051: ''
          gitdir -rw-r--r-- 1798892538.022: "<root>/home/dev/.groundcrew/worktrees/todo-txt-codex/api/.git\n"
          index -rw-r--r-- 1798892538.020: "100644 bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1 0\t.gitignore\n100644 5626abf0f72e58d7a153368ba57db4c673c0e171 0\tapp.txt\n"
          sandbox drwxr-xr-x:
            HEAD lrwxrwxrwx: <root>/home/dev/api/.git/HEAD
            config -rw-r--r-- 1798892538.053: "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n\tlogallrefupdates = true\n[remote \"origin\"]\n\turl = <root>/home/remotes/api.git\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n[branch \"main\"]\n\tremote = origin\n\tmerge = refs/heads/main\n"
            hooks lrwxrwxrwx: <root>/home/dev/api/.git/hooks
            info lrwxrwxrwx: <root>/home/dev/api/.git/info
            objects drwxr-xr-x:
              info drwxr-xr-x:
                alternates -rw------- 1798892538.053: "<root>/home/dev/api/.git/objects\n"
              pack drwxr-xr-x: {}
            packed-refs lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api1/sandbox/packed-refs-1
            packed-refs-1 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api1/sandbox/packed-refs-2
            packed-refs-2 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api1/sandbox/packed-refs-3
            packed-refs-3 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api1/sandbox/packed-refs-4
            packed-refs-4 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api1/sandbox/packed-refs-5
            packed-refs-5 lrwxrwxrwx: <root>/home/dev/api/.git/packed-refs
            refs drwxr-xr-x:
              heads drwxr-xr-x:
                crew lrwxrwxrwx: <root>/home/dev/api/.git/refs/heads/crew
                main lrwxrwxrwx: <root>/home/dev/api/.git/refs/heads/main
              remotes drwxr-xr-x:
                origin drwxr-xr-x:
                  HEAD -rw-r--r-- 1798892538.053: "ref: refs/remotes/origin/main\n"
                  crew lrwxrwxrwx: <root>/home/dev/api/.git/refs/remotes/origin/crew
              tags drwxr-xr-x: {}
            worktrees lrwxrwxrwx: <root>/home/dev/api/.git/worktrees
          sandbox-heads drwxr-xr-x:
            .todo-txt-codex -rw-r--r-- 1798892538.027: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10\n"
            todo-txt-codex -rw-r--r-- 1798892538.027: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10\n"
          sandbox-pushed drwxr-xr-x: {}
        api2 drwxr-xr-x:
          COMMIT_EDITMSG -rw-r--r-- 1798892539.092: "Add the defaults\n"
          HEAD -rw-r--r-- 1798892539.089: "ref: refs/heads/crew/todo-txt-paused\n"
          ORIG_HEAD -rw-r--r-- 1798892539.019: "cdc38698263242b3762eee03760e07f8d6ee559c\n"
          commondir -rw-r--r-- 1798892538.915: "../..\n"
          config.worktree -rw-r--r-- 1798892538.943: ''
          gitdir -rw-r--r-- 1798892538.917: "<root>/home/dev/.groundcrew/worktrees/todo-txt-paused/api/.git\n"
          index -rw-r--r-- 1798892539.094: "100644 bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1 0\t.gitignore\n100644 19d9cc8584ac2c7dcf57d2680375e80f099dc481 0\tapp.txt\n100644 e94f8140cc002ea77aeda3dae01314d9c3d491a9 0\tdefaults.txt\n100644 a01c11a41b3e5f6e6dbd9980f07d7b289a530259 0\tsettings.txt\n"
          logs drwxr-xr-x:
            HEAD -rw-r--r-- 1798892539.092: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 cdc38698263242b3762eee03760e07f8d6ee559c Tester <tester@example.com> 1798892539 +0000\tcommit: Add the settings\ncdc38698263242b3762eee03760e07f8d6ee559c cdc38698263242b3762eee03760e07f8d6ee559c Tester <tester@example.com> 1798892539 +0000\treset: moving to HEAD\ncdc38698263242b3762eee03760e07f8d6ee559c cdc38698263242b3762eee03760e07f8d6ee559c Tester <tester@example.com> 1798892539 +0000\treset: moving to HEAD\ncdc38698263242b3762eee03760e07f8d6ee559c cdc38698263242b3762eee03760e07f8d6ee559c Tester <tester@example.com> 1798892539 +0000\treset: moving to HEAD\ncdc38698263242b3762eee03760e07f8d6ee559c cdc38698263242b3762eee03760e07f8d6ee559c Tester <tester@example.com> 1798892539 +0000\treset: moving to HEAD\ncdc38698263242b3762eee03760e07f8d6ee559c cdc38698263242b3762eee03760e07f8d6ee559c Tester <tester@example.com> 1798892539 +0000\tcheckout: moving from crew/todo-txt-paused to visited\ncdc38698263242b3762eee03760e07f8d6ee559c 4e43dd2a30dea962d15658ee8d3158fbbf6226be Tester <tester@example.com> 1798892539 +0000\tcommit: Work on a side branch\n4e43dd2a30dea962d15658ee8d3158fbbf6226be cdc38698263242b3762eee03760e07f8d6ee559c Tester <tester@example.com> 1798892539 +0000\tcheckout: moving from visited to crew/todo-txt-paused\ncdc38698263242b3762eee03760e07f8d6ee559c b7519fa127bf5bb5c5edcda05dae8025982beec9 Tester <tester@example.com> 1798892539 +0000\tcommit: Add the defaults\n"
          sandbox drwxr-xr-x:
            HEAD lrwxrwxrwx: <root>/home/dev/api/.git/HEAD
            config -rw-r--r-- 1798892538.945: "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n\tlogallrefupdates = true\n[remote \"origin\"]\n\turl = <root>/home/remotes/api.git\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n[branch \"main\"]\n\tremote = origin\n\tmerge = refs/heads/main\n"
            hooks lrwxrwxrwx: <root>/home/dev/api/.git/hooks
            info lrwxrwxrwx: <root>/home/dev/api/.git/info
            logs drwxr-xr-x:
              refs drwxr-xr-x:
                heads drwxr-xr-x:
                  crew drwxr-xr-x:
                    todo-txt-paused -rw-r--r-- 1798892539.092: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 cdc38698263242b3762eee03760e07f8d6ee559c Tester <tester@example.com> 1798892539 +0000\tcommit: Add the settings\ncdc38698263242b3762eee03760e07f8d6ee559c b7519fa127bf5bb5c5edcda05dae8025982beec9 Tester <tester@example.com> 1798892539 +0000\tcommit: Add the defaults\n"
                  private -rw-r--r-- 1798892539.019: "0000000000000000000000000000000000000000 a21ca3cfa6c2741ba0de1bfdf5cc7ff7b5179dd8 Tester <tester@example.com> 1798892539 +0000\tbranch: Created from a21ca3cfa6c2741ba0de1bfdf5cc7ff7b5179dd8\n"
                  visited -rw-r--r-- 1798892539.058: "0000000000000000000000000000000000000000 cdc38698263242b3762eee03760e07f8d6ee559c Tester <tester@example.com> 1798892539 +0000\tbranch: Created from HEAD\ncdc38698263242b3762eee03760e07f8d6ee559c 4e43dd2a30dea962d15658ee8d3158fbbf6226be Tester <tester@example.com> 1798892539 +0000\tcommit: Work on a side branch\n"
                stash -rw-r--r-- 1798892539.047: "0000000000000000000000000000000000000000 08d3225616daea4c16b77808f72241ae745f4184 Tester <tester@example.com> 1798892539 +0000\tOn crew/todo-txt-paused: older idea\n08d3225616daea4c16b77808f72241ae745f4184 662a28bf645924123fb327b72db628e3524957d6 Tester <tester@example.com> 1798892539 +0000\tOn crew/todo-txt-paused: newer idea\n"
            objects drwxr-xr-x:
              08 drwxr-xr-x: {}
              19 drwxr-xr-x: {}
              36 drwxr-xr-x: {}
              3e drwxr-xr-x: {}
              4e drwxr-xr-x: {}
              62 drwxr-xr-x: {}
              66 drwxr-xr-x: {}
              90 drwxr-xr-x: {}
              95 drwxr-xr-x: {}
              98 drwxr-xr-x: {}
              a0 drwxr-xr-x: {}
              a2 drwxr-xr-x: {}
              aa drwxr-xr-x: {}
              b0 drwxr-xr-x: {}
              b4 drwxr-xr-x: {}
              b7 drwxr-xr-x: {}
              b8 drwxr-xr-x: {}
              c1 drwxr-xr-x: {}
              cd drwxr-xr-x: {}
              d5 drwxr-xr-x: {}
              d6 drwxr-xr-x: {}
              d8 drwxr-xr-x: {}
              dc drwxr-xr-x: {}
              e8 drwxr-xr-x: {}
              e9 drwxr-xr-x: {}
              info drwxr-xr-x:
                alternates -rw------- 1798892538.944: "<root>/home/dev/api/.git/objects\n"
              pack drwxr-xr-x: {}
            packed-refs lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api2/sandbox/packed-refs-1
            packed-refs-1 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api2/sandbox/packed-refs-2
            packed-refs-2 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api2/sandbox/packed-refs-3
            packed-refs-3 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api2/sandbox/packed-refs-4
            packed-refs-4 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api2/sandbox/packed-refs-5
            packed-refs-5 lrwxrwxrwx: <root>/home/dev/api/.git/packed-refs
            refs drwxr-xr-x:
              heads drwxr-xr-x:
                crew lrwxrwxrwx: <root>/home/dev/api/.git/refs/heads/crew
                main lrwxrwxrwx: <root>/home/dev/api/.git/refs/heads/main
                private -rw-r--r-- 1798892539.019: "a21ca3cfa6c2741ba0de1bfdf5cc7ff7b5179dd8\n"
                visited -rw-r--r-- 1798892539.058: "4e43dd2a30dea962d15658ee8d3158fbbf6226be\n"
              remotes drwxr-xr-x:
                origin drwxr-xr-x:
                  HEAD -rw-r--r-- 1798892538.945: "ref: refs/remotes/origin/main\n"
                  crew lrwxrwxrwx: <root>/home/dev/api/.git/refs/remotes/origin/crew
              stash -rw-r--r-- 1798892539.047: "662a28bf645924123fb327b72db628e3524957d6\n"
              tags drwxr-xr-x:
                milestone -rw-r--r-- 1798892539.030: "aae2c104f32f4865312325ad4a2983125e9b662c\n"
            worktrees lrwxrwxrwx: <root>/home/dev/api/.git/worktrees
          sandbox-heads drwxr-xr-x:
            .todo-txt-paused -rw-r--r-- 1798892539.094: "b7519fa127bf5bb5c5edcda05dae8025982beec9\n"
            todo-txt-paused -rw-r--r-- 1798892539.092: "b7519fa127bf5bb5c5edcda05dae8025982beec9\n"
          sandbox-pushed drwxr-xr-x: {}
        api3 drwxr-xr-x:
          COMMIT_EDITMSG -rw-r--r-- 1798892539.510: "Limit the attempts\n"
          HEAD -rw-r--r-- 1798892539.410: "ref: refs/heads/crew/todo-txt-limit-login-attempts-9068dc\n"
          commondir -rw-r--r-- 1798892539.410: "../..\n"
          config.worktree -rw-r--r-- 1798892539.437: ''
          gitdir -rw-r--r-- 1798892539.411: "<root>/home/dev/.groundcrew/worktrees/todo-txt-limit-login-attempts-9068dc/api/.git\n"
          index -rw-r--r-- 1798892539.510: "100644 bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1 0\t.gitignore\n100644 5626abf0f72e58d7a153368ba57db4c673c0e171 0\tapp.txt\n100644 1d35a0ca718537816e5221b3acb35de47a1acff5 0\tlimit.txt\n"
          logs drwxr-xr-x:
            HEAD -rw-r--r-- 1798892539.511: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 3c123ad7a8cd4e9317378f28e4f0d8e2a85b4feb Tester <tester@example.com> 1798892539 +0000\tcommit: Limit the attempts\n"
          sandbox drwxr-xr-x:
            HEAD lrwxrwxrwx: <root>/home/dev/api/.git/HEAD
            config -rw-r--r-- 1798892539.439: "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n\tlogallrefupdates = true\n[remote \"origin\"]\n\turl = <root>/home/remotes/api.git\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n[branch \"main\"]\n\tremote = origin\n\tmerge = refs/heads/main\n"
            hooks lrwxrwxrwx: <root>/home/dev/api/.git/hooks
            info lrwxrwxrwx: <root>/home/dev/api/.git/info
            logs drwxr-xr-x:
              refs drwxr-xr-x:
                heads drwxr-xr-x:
                  crew drwxr-xr-x:
                    todo-txt-limit-login-attempts-9068dc -rw-r--r-- 1798892539.511: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 3c123ad7a8cd4e9317378f28e4f0d8e2a85b4feb Tester <tester@example.com> 1798892539 +0000\tcommit: Limit the attempts\n"
            objects drwxr-xr-x:
              1d drwxr-xr-x: {}
              3c drwxr-xr-x: {}
              64 drwxr-xr-x: {}
              info drwxr-xr-x:
                alternates -rw------- 1798892539.439: "<root>/home/dev/api/.git/objects\n"
              pack drwxr-xr-x: {}
            packed-refs lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api3/sandbox/packed-refs-1
            packed-refs-1 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api3/sandbox/packed-refs-2
            packed-refs-2 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api3/sandbox/packed-refs-3
            packed-refs-3 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api3/sandbox/packed-refs-4
            packed-refs-4 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api3/sandbox/packed-refs-5
            packed-refs-5 lrwxrwxrwx: <root>/home/dev/api/.git/packed-refs
            refs drwxr-xr-x:
              heads drwxr-xr-x:
                crew lrwxrwxrwx: <root>/home/dev/api/.git/refs/heads/crew
                main lrwxrwxrwx: <root>/home/dev/api/.git/refs/heads/main
                visited lrwxrwxrwx: <root>/home/dev/api/.git/refs/heads/visited
              remotes drwxr-xr-x:
                origin drwxr-xr-x:
                  HEAD -rw-r--r-- 1798892539.439: "ref: refs/remotes/origin/main\n"
                  crew lrwxrwxrwx: <root>/home/dev/api/.git/refs/remotes/origin/crew
              tags drwxr-xr-x: {}
            worktrees lrwxrwxrwx: <root>/home/dev/api/.git/worktrees
          sandbox-heads drwxr-xr-x:
            .todo-txt-limit-login-attempts-9068dc -rw-r--r-- 1798892539.512: "3c123ad7a8cd4e9317378f28e4f0d8e2a85b4feb\n"
            todo-txt-limit-login-attempts-9068dc -rw-r--r-- 1798892539.510: "3c123ad7a8cd4e9317378f28e4f0d8e2a85b4feb\n"
          sandbox-pushed drwxr-xr-x: {}
        api4 drwxr-xr-x:
          COMMIT_EDITMSG -rw-r--r-- 1798892540.091: "Cache the prices\n"
          HEAD -rw-r--r-- 1798892540.069: "ref: refs/heads/crew/todo-txt-running\n"
          commondir -rw-r--r-- 1798892540.069: "../..\n"
          gitdir -rw-r--r-- 1798892540.071: "<root>/home/dev/.groundcrew/worktrees/todo-txt-running/api/.git\n"
          index -rw-r--r-- 1798892540.091: "100644 bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1 0\t.gitignore\n100644 5626abf0f72e58d7a153368ba57db4c673c0e171 0\tapp.txt\n100644 06cf65390f5df1bdd91fdbf5916992844f595bf6 0\tcache.txt\n"
          logs drwxr-xr-x:
            HEAD -rw-r--r-- 1798892540.092: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 48b8f1d2b8205006bb92a903faaea4e6af3e69f3 Tester <tester@example.com> 1798892540 +0000\tcommit: Cache the prices\n"
        api5 drwxr-xr-x:
          COMMIT_EDITMSG -rw-r--r-- 1798892540.954: "Add the index\n"
          HEAD -rw-r--r-- 1798892540.824: "ref: refs/heads/crew/todo-txt-cut-off\n"
          commondir -rw-r--r-- 1798892540.824: "../..\n"
          config.worktree -rw-r--r-- 1798892540.851: ''
          gitdir -rw-r--r-- 1798892540.826: "<root>/home/dev/.groundcrew/worktrees/todo-txt-cut-off/api/.git\n"
          index -rw-r--r-- 1798892540.953: "100644 bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1 0\t.gitignore\n100644 5626abf0f72e58d7a153368ba57db4c673c0e171 0\tapp.txt\n100644 9015a7a32ca0681be64471d3ac2f8c1f24c1040d 0\tindex.txt\n"
          logs drwxr-xr-x:
            HEAD -rw-r--r-- 1798892540.954: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 178c2d0250a989086f346d39036259bc1d3bbb4c Tester <tester@example.com> 1798892540 +0000\tcommit: Add the index\n"
          sandbox drwxr-xr-x:
            HEAD lrwxrwxrwx: <root>/home/dev/api/.git/HEAD
            config -rw-r--r-- 1798892540.853: "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n\tlogallrefupdates = true\n[remote \"origin\"]\n\turl = <root>/home/remotes/api.git\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n[branch \"main\"]\n\tremote = origin\n\tmerge = refs/heads/main\n"
            hooks lrwxrwxrwx: <root>/home/dev/api/.git/hooks
            info lrwxrwxrwx: <root>/home/dev/api/.git/info
            logs drwxr-xr-x:
              refs drwxr-xr-x:
                heads drwxr-xr-x:
                  crew drwxr-xr-x:
                    todo-txt-cut-off -rw-r--r-- 1798892540.954: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 178c2d0250a989086f346d39036259bc1d3bbb4c Tester <tester@example.com> 1798892540 +0000\tcommit: Add the index\n"
            objects drwxr-xr-x:
              0f drwxr-xr-x:
                56bee8f44663032f0a3be8e65322aaa824e10c -r--r--r-- 1798892540.953: |
                  tree
                  100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
                  100644 app.txt 5626abf0f72e58d7a153368ba57db4c673c0e171
                  100644 index.txt 9015a7a32ca0681be64471d3ac2f8c1f24c1040d
              17 drwxr-xr-x:
                8c2d0250a989086f346d39036259bc1d3bbb4c -r--r--r-- 1798892540.954: |
                  commit
                  tree 0f56bee8f44663032f0a3be8e65322aaa824e10c
                  parent 4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10
                  author Tester <tester@example.com> 1798892540 +0000
                  committer Tester <tester@example.com> 1798892540 +0000

                  Add the index
              90 drwxr-xr-x:
                15a7a32ca0681be64471d3ac2f8c1f24c1040d -r--r--r-- 1798892540.949: |
                  blob
                  index
              info drwxr-xr-x:
                alternates -rw------- 1798892540.853: "<root>/home/dev/api/.git/objects\n"
              pack drwxr-xr-x: {}
            packed-refs lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api5/sandbox/packed-refs-1
            packed-refs-1 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api5/sandbox/packed-refs-2
            packed-refs-2 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api5/sandbox/packed-refs-3
            packed-refs-3 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api5/sandbox/packed-refs-4
            packed-refs-4 lrwxrwxrwx: <root>/home/dev/api/.git/worktrees/api5/sandbox/packed-refs-5
            packed-refs-5 lrwxrwxrwx: <root>/home/dev/api/.git/packed-refs
            refs drwxr-xr-x:
              heads drwxr-xr-x:
                crew lrwxrwxrwx: <root>/home/dev/api/.git/refs/heads/crew
                main lrwxrwxrwx: <root>/home/dev/api/.git/refs/heads/main
                visited lrwxrwxrwx: <root>/home/dev/api/.git/refs/heads/visited
              remotes drwxr-xr-x:
                origin drwxr-xr-x:
                  HEAD -rw-r--r-- 1798892540.854: "ref: refs/remotes/origin/main\n"
                  crew lrwxrwxrwx: <root>/home/dev/api/.git/refs/remotes/origin/crew
              tags drwxr-xr-x: {}
            worktrees lrwxrwxrwx: <root>/home/dev/api/.git/worktrees
          sandbox-heads drwxr-xr-x:
            .todo-txt-cut-off -rw-r--r-- 1798892540.830: "4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10\n"
            todo-txt-cut-off -rw-r--r-- 1798892540.954: "178c2d0250a989086f346d39036259bc1d3bbb4c\n"
          sandbox-pushed drwxr-xr-x: {}
    .gitignore -rw-r--r-- 1798892535.598: |
      .env
      .prepared
    app.txt -rw-r--r-- 1798892535.598: "one\n"
remotes drwxr-xr-x:
  api.git drwxr-xr-x:
    HEAD -rw-r--r-- 1798892535.591: "ref: refs/heads/main\n"
    branches drwxr-xr-x: {}
    config -rw-r--r-- 1798892535.592: "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = true\n"
    description -rw-r--r-- 1798892535.587: "Unnamed repository; edit this file 'description' to name the repository.\n"
    hooks drwxr-xr-x: {}
    info drwxr-xr-x:
      exclude -rw-r--r-- 1798892535.587: |
        # git ls-files --others --exclude-from=.git/info/exclude
        # Lines that start with '#' are comments.
        # For a project mostly in C, the following would be a good set of
        # exclude patterns (uncomment them if you want to use them):
        # *.[oa]
        # *~
    objects drwxr-xr-x:
      10 drwxr-xr-x:
        838112c3c1999c91d3c985bf1abef2c690e842 -r--r--r-- 1798892535.584: |
          tree
          100644 .gitignore bb6c2c67dbad12e7294d0b5449adc7041cfa0fa1
          100644 app.txt 5626abf0f72e58d7a153368ba57db4c673c0e171
      44 drwxr-xr-x:
        68bb12e60f72fc61cd9c1be1ae3e06ec35fe10 -r--r--r-- 1798892535.584: |
          commit
          tree 10838112c3c1999c91d3c985bf1abef2c690e842
          author Tester <tester@example.com> 1798892535 +0000
          committer Tester <tester@example.com> 1798892535 +0000

          Start the app
      56 drwxr-xr-x:
        26abf0f72e58d7a153368ba57db4c673c0e171 -r--r--r-- 1798892535.582: |
          blob
          one
      bb drwxr-xr-x:
        6c2c67dbad12e7294d0b5449adc7041cfa0fa1 -r--r--r-- 1798892535.582: |
          blob
          .env
          .prepared
      info drwxr-xr-x: {}
      pack drwxr-xr-x: {}
    packed-refs -rw-r--r-- 1798892535.591: "# pack-refs with: peeled fully-peeled sorted \n4468bb12e60f72fc61cd9c1be1ae3e06ec35fe10 refs/heads/main\n"
    refs drwxr-xr-x:
      heads drwxr-xr-x: {}
      tags drwxr-xr-x: {}
side drwxr-xr-x:
  crew.config.jsonc -rw-r--r-- 1798892535.578: "{\"workspace\": {\"baseDirectory\": \".\"}, \"sources\": []}\n"
specs drwxr-xr-x:
  mine.feature -rw-r--r-- 1798892535.578: |
    Feature: Mine

      @MINE-01
      Scenario: A ready task is started
        Given "TASK-1" has been dispatched with "alpha"
        Then "TASK-1" is running

      @MINE-02
      Scenario: A task pauses by itself
        Given "TASK-1" has been dispatched with "alpha"
        Then "TASK-1" is paused
  reports drwxr-xr-x:
    results.json -rw-r--r-- 1798892537.309: '{"format":"crewspec-results","version":1,"crew":"<installation>/crew","platform":"Linux x86_64","started":1798892535.852962,"seconds":1.372,"scenarios":[{"label":"MINE-01","name":"A ready task is started","feature":"Mine","path":"mine.feature","line":4,"status":"passed","seconds":0.1292,"id":"MINE-01","tags":["MINE-01"],"steps":[{"keyword":"Given","text":"\"TASK-1\" has been dispatched with \"alpha\"","line":5,"status":"passed","started":1798892535.8778086,"seconds":0.1259},{"keyword":"Then","text":"\"TASK-1\" is running","line":6,"status":"passed","started":1798892536.0040927,"seconds":0.0026}],"timeline":[{"at":1798892535.9067,"channel":"crew","title":"crew start","seconds":0.0869,"result":"exit 0","detail":"fetching alpha from origin\nfixture:TASK-1: scripted is running in crew-fixture-task-1"},{"at":1798892535.9581,"channel":"source","title":"fixture list","seconds":0.0001,"result":"ok","detail":"asked     {}\nanswered  {\"ok\": true}"},{"at":1798892535.969,"channel":"log","title":"fetch_started alpha","seconds":0.0,"result":"info","detail":"{\"ts\":\"2027-01-02T12:22:15.969Z\",\"level\":\"info\",\"module\":\"workspace\",\"event\":\"fetch_started\",\"repo\":\"alpha\",\"msg\":\"fetching alpha from origin\"}"},{"at":1798892535.977,"channel":"source","title":"fixture update TASK-1 claimed","seconds":0.0002,"result":"ok","detail":"asked     {\"id\": \"TASK-1\", \"event\": {\"type\": \"claimed\", \"runId\": \"r_dade983f\"}}\nanswered  {\"ok\": true, \"data\": {\"result\": \"ok\"}}"},{"at":1798892535.979,"channel":"log","title":"task_claimed fixture:TASK-1","seconds":0.0,"result":"info","detail":"{\"ts\":\"2027-01-02T12:22:15.979Z\",\"level\":\"info\",\"module\":\"dispatch\",\"event\":\"task_claimed\",\"taskId\":\"fixture:TASK-1\",\"runId\":\"r_dade983f\",\"source\":\"fixture\"}"},{"at":1798892535.983,"channel":"log","title":"worktree_created fixture:TASK-1 alpha","seconds":0.0,"result":"info","detail":"{\"ts\":\"2027-01-02T12:22:15.983Z\",\"level\":\"info\",\"module\":\"workspace\",\"event\":\"worktree_created\",\"taskId\":\"fixture:TASK-1\",\"repo\":\"alpha\"}"},{"at":1798892535.992,"channel":"log","title":"session_started fixture:TASK-1","seconds":0.0,"result":"info","detail":"{\"ts\":\"2027-01-02T12:22:15.992Z\",\"level\":\"info\",\"module\":\"session\",\"event\":\"session_started\",\"msg\":\"fixture:TASK-1: scripted is running in crew-fixture-task-1\",\"taskId\":\"fixture:TASK-1\",\"runId\":\"r_dade983f\",\"sessionId\":\"3c803432-5367-40e3-8597-e262c50e81b4\",\"source\":\"fixture\"}"},{"at":1798892536.0033,"channel":"agent","title":"fixture-task-1 starts","seconds":0.0,"detail":"You are working on task fixture:TASK-1: Work on TASK-1\n\n\n\nRepos: alpha\n\nThe current folder is your workspace. Each repo in it is a git worktree, already on this task''s branch: stay on it. Nobody is watching, so decide for yourself, and follow each repo''s own instructions.\n\nReport with these commands, since nothing else reaches the people who wait for this task:\n- `crew repo add NAME` brings another repo into the workspace.\n- `crew progress \"NOTE\"` tells them how it is going.\n- `crew artifact add LOCATOR --kind KIND` records each thing that you produce, such as a pull request''s URL (kind pr), a branch or a document.\n- `crew done --outcome delivered --message \"SUMMARY\"` ends the task. Commit your work and record your artifacts first. If you could not finish, say so: `crew done --outcome failed --message \"WHY\"`."}]},{"label":"MINE-02","name":"A task pauses by itself","feature":"Mine","path":"mine.feature","line":9,"status":"failed","seconds":1.1369,"id":"MINE-02","tags":["MINE-02"],"message":"Then \"TASK-1\" is paused\n\nmine.feature:11: in Scenario: A task pauses by itself\nok   10  Given \"TASK-1\" has been dispatched with \"alpha\"\n>>   11  Then \"TASK-1\" is paused\n\nexpected: the record of TASK-1: {''state'': ''paused''}\nseen:     {''state'': ''running''}\ndiffers:  Value of root[''state''] changed from \"paused\" to \"running\".\nwaited:   1.0 s\n\nlast command:\n  $ crew start  (exit 0)\n  fetching alpha from origin\n  fixture:TASK-1: scripted is running in crew-fixture-task-1","steps":[{"keyword":"Given","text":"\"TASK-1\" has been dispatched with \"alpha\"","line":10,"status":"passed","started":1798892536.0211453,"seconds":0.108},{"keyword":"Then","text":"\"TASK-1\" is paused","line":11,"status":"failed","started":1798892536.1294906,"seconds":1.0282,"error":"expected: the record of TASK-1: {''state'': ''paused''}\nseen:     {''state'': ''running''}\ndiffers:  Value of root[''state''] changed from \"paused\" to \"running\".\nwaited:   1.0 s"}],"timeline":[{"at":1798892536.0252,"channel":"crew","title":"crew start","seconds":0.0871,"result":"exit 0","detail":"fetching alpha from origin\nfixture:TASK-1: scripted is running in crew-fixture-task-1"},{"at":1798892536.0745,"channel":"source","title":"fixture list","seconds":0.0001,"result":"ok","detail":"asked     {}\nanswered  {\"ok\": true}"},{"at":1798892536.087,"channel":"log","title":"fetch_started alpha","seconds":0.0,"result":"info","detail":"{\"ts\":\"2027-01-02T12:22:16.087Z\",\"level\":\"info\",\"module\":\"workspace\",\"event\":\"fetch_started\",\"repo\":\"alpha\",\"msg\":\"fetching alpha from origin\"}"},{"at":1798892536.0952,"channel":"source","title":"fixture update TASK-1 claimed","seconds":0.0002,"result":"ok","detail":"asked     {\"id\": \"TASK-1\", \"event\": {\"type\": \"claimed\", \"runId\": \"r_e1bb6611\"}}\nanswered  {\"ok\": true, \"data\": {\"result\": \"ok\"}}"},{"at":1798892536.097,"channel":"log","title":"task_claimed fixture:TASK-1","seconds":0.0,"result":"info","detail":"{\"ts\":\"2027-01-02T12:22:16.097Z\",\"level\":\"info\",\"module\":\"dispatch\",\"event\":\"task_claimed\",\"taskId\":\"fixture:TASK-1\",\"runId\":\"r_e1bb6611\",\"source\":\"fixture\"}"},{"at":1798892536.102,"channel":"log","title":"worktree_created fixture:TASK-1 alpha","seconds":0.0,"result":"info","detail":"{\"ts\":\"2027-01-02T12:22:16.102Z\",\"level\":\"info\",\"module\":\"workspace\",\"event\":\"worktree_created\",\"taskId\":\"fixture:TASK-1\",\"repo\":\"alpha\"}"},{"at":1798892536.11,"channel":"log","title":"session_started fixture:TASK-1","seconds":0.0,"result":"info","detail":"{\"ts\":\"2027-01-02T12:22:16.110Z\",\"level\":\"info\",\"module\":\"session\",\"event\":\"session_started\",\"msg\":\"fixture:TASK-1: scripted is running in crew-fixture-task-1\",\"taskId\":\"fixture:TASK-1\",\"runId\":\"r_e1bb6611\",\"sessionId\":\"cff83dc5-af2e-43b4-906d-3e3844221c58\",\"source\":\"fixture\"}"},{"at":1798892536.1221,"channel":"agent","title":"fixture-task-1 starts","seconds":0.0,"detail":"You are working on task fixture:TASK-1: Work on TASK-1\n\n\n\nRepos: alpha\n\nThe current folder is your workspace. Each repo in it is a git worktree, already on this task''s branch: stay on it. Nobody is watching, so decide for yourself, and follow each repo''s own instructions.\n\nReport with these commands, since nothing else reaches the people who wait for this task:\n- `crew repo add NAME` brings another repo into the workspace.\n- `crew progress \"NOTE\"` tells them how it is going.\n- `crew artifact add LOCATOR --kind KIND` records each thing that you produce, such as a pull request''s URL (kind pr), a branch or a document.\n- `crew done --outcome delivered --message \"SUMMARY\"` ends the task. Commit your work and record your artifacts first. If you could not finish, say so: `crew done --outcome failed --message \"WHY\"`."}],"evidence":[{"kind":"record","title":"runs/fixture-task-1.json","text":"{\n  \"version\": 1,\n  \"taskId\": \"fixture:TASK-1\",\n  \"runId\": \"r_e1bb6611\",\n  \"source\": \"fixture\",\n  \"agentProfile\": \"scripted\",\n  \"state\": \"running\",\n  \"resumeCount\": 0,\n  \"sessionName\": \"crew-fixture-task-1\",\n  \"sessionId\": \"cff83dc5-af2e-43b4-906d-3e3844221c58\",\n  \"workspaceDirectory\": \"/tmp/cs-tm2hu3qd/doh2pase/home/dev/.groundcrew/worktrees/fixture-task-1\",\n  \"repos\": [\n    \"alpha\"\n  ],\n  \"artifacts\": [],\n  \"events\": [\n    {\n      \"ts\": \"2027-01-02T12:22:16.083Z\",\n      \"event\": \"claimed\"\n    },\n    {\n      \"ts\": \"2027-01-02T12:22:16.110Z\",\n      \"event\": \"launched\"\n    }\n  ],\n  \"title\": \"Work on TASK-1\",\n  \"configFile\": \"/tmp/cs-tm2hu3qd/doh2pase/home/.config/groundcrew/crew.config.jsonc\",\n  \"baseDirectory\": \"/tmp/cs-tm2hu3qd/doh2pase/home/dev\",\n  \"branch\": \"crew/fixture-task-1\",\n  \"listing\": \"8720a604\"\n}"},{"kind":"record","title":"dispatch.json","text":"{\n  \"version\": 1,\n  \"verdicts\": {}\n}"},{"kind":"git","title":"~/dev/alpha","text":"$ git worktree list\n~/dev/alpha                                       54c7b3e [main]\n~/dev/.groundcrew/worktrees/fixture-task-1/alpha  54c7b3e [crew/fixture-task-1]\n\n$ git branch --all -v\n+ crew/fixture-task-1 54c7b3e seed app.txt\n* main                54c7b3e seed app.txt\n  remotes/origin/HEAD -> origin/main\n  remotes/origin/main 54c7b3e seed app.txt"},{"kind":"git","title":"~/dev/.groundcrew/worktrees/fixture-task-1/alpha","text":"$ git status --short --branch\n## crew/fixture-task-1\n\n$ git log --oneline --max-count=8\n54c7b3e seed app.txt\n924d942 seed README.md"},{"kind":"screen","title":"crew-fixture-task-1","text":""}]}]}'
todo.txt -rw-r--r-- 1798892539.965: |
  Cache the price list repo:api id:running
  Split the settings repo:api id:paused
  Index the orders repo:api id:cut-off
  Limit login attempts repo:api id:limit-login-attempts-9068dc crew:delivered
  Try the other parser repo:api id:attic crew:stopped
  Think of a fruit repo:api agent:claude id:claude
  Think of a fruit repo:api agent:codex id:codex
  Announce the settings repo:api id:blocked blocked:paused
  Buy milk @shop
