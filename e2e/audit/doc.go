// Package audit finds skeg's false statements by itself. A seeded random walk uses the binary as an agent does,
// and an observer that shares no code with it checks each answer over a connection of its own.
// docs/audit.md lists the checks.
package audit
