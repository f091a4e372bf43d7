// Package config holds the settings table and the layout of skeg's files.
package config
