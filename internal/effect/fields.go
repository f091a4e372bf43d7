package effect

import (
	"reflect"
)

// WithEarlier gives what happened before the action, if anything did, and then its own events.
func (e Effect) WithEarlier() []Events {
	if e.Earlier == nil {
		return []Events{e.Events}
	}
	return []Events{*e.Earlier, e.Events}
}

// Opened lists the ids of the new tabs, oldest first.
func (e Effect) Opened() (ids []string) {
	for _, events := range e.WithEarlier() {
		for _, tab := range events.NewTabs {
			ids = append(ids, tab.TabID)
		}
	}
	return ids
}

// Map returns a copy in which every text, in any field, has gone through change.
func (e Effect) Map(change func(string) string) Effect {
	mapTexts(reflect.ValueOf(&e).Elem(), change)
	return e
}

// mapTexts copies what the value shares with others before it changes it.
func mapTexts(v reflect.Value, change func(string) string) {
	switch kind := v.Kind(); {
	case v.IsZero():
	case kind == reflect.String:
		v.SetString(change(v.String()))
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			mapTexts(field, change)
		}
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		for i := range v.Len() {
			mapTexts(v.Index(i), change)
		}
	case kind == reflect.Pointer:
		shared := v.Elem()
		v.Set(reflect.New(shared.Type()))
		v.Elem().Set(shared)
		mapTexts(v.Elem(), change)
	}
}
