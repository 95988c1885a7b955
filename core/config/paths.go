package config

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
)

// maxSocketPath is under the limit on both macOS (104) and Linux (108).
const maxSocketPath = 100

// OwnFiles are patterns for all that Voxa makes in its home.
var OwnFiles = []string{"config.toml", "control.sock", "voxa.db*", "voxa.lock", "log.jsonl*", "app.log", "driven", "voxa-hook", "relay"}

// Path names a file in Voxa's home.
func (c *Config) Path(elem ...string) string {
	return filepath.Join(append([]string{c.Home}, elem...)...)
}

// File is the settings file.
func (c *Config) File() string { return c.Path("config.toml") }

// Socket is the control socket. It moves to /tmp when the home's path is too long for one.
func (c *Config) Socket() string {
	if path := c.Path("control.sock"); len(path) <= maxSocketPath {
		return path
	}
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(c.Home))
	return fmt.Sprintf("/tmp/voxa-%d-%x.sock", os.Getuid(), sum.Sum64())
}

// ClaudeDir is where Claude Code keeps its settings, registry and transcripts.
func (c *Config) ClaudeDir() string {
	if dir := c.Env.Get("CLAUDE_CONFIG_DIR"); dir != "" {
		return dir
	}
	return filepath.Join(c.UserHome, ".claude")
}

// DiscoveryRoot is the real path of discover_under, or "" for everywhere.
func (c *Config) DiscoveryRoot() string {
	root := c.Expand(c.DiscoverUnder)
	if resolved, err := filepath.EvalSymlinks(root); root != "" && err == nil {
		return resolved
	}
	return root
}

// Log is the record behind `voxa log`.
func (c *Config) Log() string { return c.Path("log.jsonl") }

// Expand replaces a leading ~ with the person's home folder.
func (c *Config) Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(c.UserHome, path[1:])
	}
	return path
}

// Abbreviate is the reverse of Expand, for showing a path.
func (c *Config) Abbreviate(path string) string {
	if rest, ok := strings.CutPrefix(path, c.UserHome); ok && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}
