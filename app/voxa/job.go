package main

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"voxa/core/api"
	"voxa/core/config"
	"voxa/core/job/server"
)

func jobCommands() []*cobra.Command { return []*cobra.Command{mcpCommand(), attachCommand()} }

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Give Claude Code persistent terminals, as an MCP server",
		Long: "Serve the pty_ tools on standard input and output. Sessions that Voxa starts have them already.\n" +
			"It needs no running Voxa. VOXCASTER_POLICY can name a file of rules for what may run.",
		Example: "  claude mcp add --scope user voxcaster -- voxa mcp",
		Args:    between(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := config.Locate(os.Environ())
			if err != nil {
				return err
			}
			// Writing to a client that has gone must not kill the server before it ends its jobs.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			return server.Serve(cmd.Context(), cfg, api.Version, oneThreadInput(), cmd.OutOrStdout())
		},
	}
}

// oneThreadInput moves the server to a single thread, where a call is answered without waking
// another. That needs input that never blocks, which only a client's own pipe or socket may be made.
func oneThreadInput() *os.File {
	in, err := os.Stdin.Stat()
	out, _ := os.Stdout.Stat()
	if err != nil || in.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 || os.SameFile(in, out) || syscall.SetNonblock(syscall.Stdin, true) != nil {
		return os.Stdin
	}
	runtime.GOMAXPROCS(1)
	return os.NewFile(uintptr(syscall.Stdin), "stdin")
}
