package command

import (
	"context"
	"maps"
	"slices"

	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

func storageCommands() []*Command {
	var commands []*Command
	for _, store := range []string{"local", "session"} {
		name, what, session := "storage "+store, "this page's "+store+" storage", store == "session"
		commands = append(commands,
			define(Spec{Name: name + " get", Aliases: []string{name}, Topic: State, Kind: guard.State, ReadOnly: true, PageText: true, Summary: "Print " + what + ", or one value of it."},
				func(ctx context.Context, c *Call, args storageKeyArgs) (Result, error) {
					return readStorage(ctx, c, session, args.Key)
				}).giving(storageResult{}, storedResult{}),
			define(Spec{Name: name + " set", Topic: State, Kind: guard.State, Summary: "Set a value in " + what + "."},
				func(ctx context.Context, c *Call, args storageSetArgs) (setResult, error) {
					_, err := c.Tab.Storage(ctx, page.StorageOrder{Session: session, Set: []page.Item{page.Item(args)}})
					return setResult{true, args.Name + " in " + what}, err
				}),
			define(Spec{Name: name + " clear", Topic: State, Kind: guard.State, Summary: "Empty " + what + "."},
				func(ctx context.Context, c *Call, _ none) (clearedResult, error) {
					_, err := c.Tab.Storage(ctx, page.StorageOrder{Session: session, Clear: true})
					return clearedResult{true, what}, err
				}),
		)
	}
	return commands
}

type (
	storageKeyArgs struct {
		Key *string `json:"key,omitempty" arg:"KEY" jsonschema:"the key of one value"`
	}
	storageSetArgs struct {
		Name  string `json:"key" arg:"KEY" jsonschema:"the key"`
		Value string `json:"value" arg:"VALUE" is:"private" jsonschema:"its value"`
	}
	storageResult struct {
		Data map[string]string `json:"data"`
	}
	storedResult struct {
		Key   string  `json:"key"`
		Value *string `json:"value"`
	}
)

func (r storageResult) Text() string {
	return EachLine(slices.Sorted(maps.Keys(r.Data)), func(key string) string { return snapshot.Plain(key + ": " + r.Data[key]) })
}

func (r storedResult) Text() string { return attributeResult{Value: r.Value}.Text() }

func readStorage(ctx context.Context, c *Call, session bool, key *string) (Result, error) {
	items, err := c.Tab.Storage(ctx, page.StorageOrder{Session: session})
	data := map[string]string{}
	for _, item := range items {
		data[item.Name] = item.Value
	}
	if key == nil || err != nil {
		return storageResult{data}, err
	}
	if value, present := data[*key]; present {
		return storedResult{*key, &value}, nil
	}
	c.Note("nothing is stored under %q", *key)
	return storedResult{Key: *key}, nil
}
