package command

import (
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// Offered lists the commands that programs may call: all but those for people and those that serve one face.
func Offered() []*Command {
	return slices.DeleteFunc(slices.Clone(All()), func(c *Command) bool { return c.Hidden || c.ForPeople })
}

// SchemaOf describes the JSON object that holds these parameters.
func SchemaOf(params []Param) *jsonschema.Schema {
	object := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, param := range params {
		property := schemaOfType(param.Type)
		property.Description = param.Help
		for _, value := range param.Enum {
			property.Enum = append(property.Enum, value)
		}
		object.Properties[param.Name], object.PropertyOrder = property, append(object.PropertyOrder, param.Name)
		if param.Required {
			object.Required = append(object.Required, param.Name)
		}
	}
	return object
}

// schemaOfType gives each field one plain type, because some models' APIs refuse a list of types.
func schemaOfType(t reflect.Type) *jsonschema.Schema {
	if described, ok := reflect.TypeAssert[interface{ Schema() *jsonschema.Schema }](reflect.New(t)); ok {
		return described.Schema()
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOfType(t.Elem())
	case reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: schemaOfType(t.Elem())}
	case reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: schemaOfType(t.Elem())}
	case reflect.Struct:
		return SchemaOf(ParamsOf(t))
	}
	names := map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Int64: "integer", reflect.Float64: "number"}
	return &jsonschema.Schema{Type: names[t.Kind()]}
}
