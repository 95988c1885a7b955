package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"voxa/core/api"
	"voxa/core/card"
	"voxa/core/control"
)

func coreCommands() []*cobra.Command {
	return []*cobra.Command{serveCommand(), callCommand(), toolsCommand(), eventsCommand(), answerCommand(), hooksCommand(), logCommand(), uninstallCommand()}
}

func callCommand() *cobra.Command {
	var id string
	cmd := &cobra.Command{
		Use:   "call TOOL [JSON]",
		Short: "Call a tool and print its result as JSON",
		Long:  "Call a tool as the person. `voxa tools` lists them. With - for JSON, the arguments come from standard input.",
		Example: `  voxa call start_claude_session '{"path": "~/code/my-app"}'
  voxa call send_to_claude '{"text": "run the tests"}'
  voxa call get_claude_status`,
		Args: between(1, 2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			var tools []api.ToolInfo
			if len(args) == 0 && ask(cmd, "tools", nil, &tools) == nil {
				for _, t := range tools {
					names = append(names, t.Name)
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			var result json.RawMessage
			raw, err := toolArguments(cmd, args[1:])
			if err == nil {
				err = ask(cmd, "call", api.CallArgs{Tool: args[0], Args: raw, ID: id}, &result)
			}
			return printJSON(cmd, result, err)
		},
	}
	cmd.Flags().StringVar(&id, "id", "", "name the request, so that repeating the call cannot send it twice")
	return cmd
}

func toolArguments(cmd *cobra.Command, args []string) (raw []byte, err error) {
	if len(args) == 0 || args[0] == "" {
		return nil, nil
	}
	if raw = []byte(args[0]); args[0] == "-" {
		if raw, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), control.MaxMessage)); err != nil {
			return nil, err
		}
	}
	if !json.Valid(raw) {
		return nil, errors.New(`the arguments are not valid JSON; pass one object in single quotes, such as '{"text": "run the tests"}'`)
	}
	return raw, nil
}

func toolsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "tools",
		Short:   "List the tools that `voxa call` takes",
		Example: "  voxa tools\n  voxa tools --json",
		Args:    between(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var tools []api.ToolInfo
			err := ask(cmd, "tools", nil, &tools)
			if asJSON {
				return printJSON(cmd, map[string]any{"tools": tools}, err)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, t := range tools {
				summary, _, _ := strings.Cut(t.Description, ". ")
				fmt.Fprintf(table, "%s\t%s\n", t.Name, strings.TrimSuffix(summary, "."))
			}
			return errors.Join(err, table.Flush())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each tool's description and argument schema")
	return cmd
}

func eventsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "events",
		Short:   "Stream what happens, as JSON Lines",
		Long:    "Print a snapshot, then each change. A reader that lags gets a new snapshot instead of what it missed.",
		Example: `  voxa events | jq -r 'select(.type == "result").text'`,
		Args:    between(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			path, err := socket()
			if err != nil {
				return err
			}
			conn, err := control.Dial(cmd.Context(), path, "events", nil)
			for err == nil {
				var line json.RawMessage
				if err = conn.Receive(&line); err == nil {
					_, err = cmd.OutOrStdout().Write(append(line, '\n'))
				}
			}
			switch {
			case cmd.Context().Err() != nil:
				return nil
			case errors.Is(err, io.EOF):
				return errors.New("Voxa has stopped; start it and run this again")
			}
			return err
		},
	}
}

func answerCommand() *cobra.Command {
	var text string
	cmd := &cobra.Command{
		Use:   "answer CARD OPTION...",
		Short: "Answer a card",
		Long:  "Answer a card with an option's id or label. Every card but a question takes yes and no.",
		Example: `  voxa answer c_k3m9x2ab yes
  voxa answer c_k3m9x2ab no --text "use pnpm instead"
  voxa answer c_7fq2hd4n 1 3
  voxa answer c_7fq2hd4n --text "DuckDB"`,
		Args: between(1, 20),
		RunE: func(cmd *cobra.Command, args []string) error {
			var outcome card.Outcome
			err := ask(cmd, "answer", api.AnswerArgs{Card: args[0], Options: args[1:], Text: text}, &outcome)
			return printJSON(cmd, outcome, err)
		},
	}
	cmd.Flags().StringVar(&text, "text", "", "a free answer to a question or, with no, what Claude should do instead")
	return cmd
}
