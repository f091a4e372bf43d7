package turn

import "context"

type listenerKey struct{}

// WithListener has a call tell, while it still runs, what it is waiting for a person to do.
func WithListener(ctx context.Context, listen func(message string)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listen)
}

// Announce tells the context's listener, if it has one.
func Announce(ctx context.Context, message string) {
	if listen, ok := ctx.Value(listenerKey{}).(func(string)); ok {
		listen(message)
	}
}
