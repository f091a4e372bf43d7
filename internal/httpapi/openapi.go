package httpapi

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/surfagent"
	"skeg/internal/version"
)

const (
	routesTag  = "surfagent's routes"
	healthHelp = "Say whether the browser is connected, and start nothing."
)

// document is the OpenAPI description of the command table and the routes.
var document = sync.OnceValue(func() fields {
	paths := fields{"/health": fields{"get": fields{
		"operationId": "route_health", "summary": healthHelp, "tags": []string{routesTag},
		"responses": fields{"200": answer("Connected.", object()), "503": answer("Not connected.", object())},
	}}}
	for _, c := range command.Offered() {
		paths[pathOf(c)] = fields{"post": commandOperation(c)}
	}
	for _, r := range surfagent.Routes() {
		paths[r.Path] = fields{strings.ToLower(r.Method): routeOperation(r)}
	}
	return fields{
		"openapi": "3.1.0",
		"info": fields{
			"title": "skeg", "version": version.Version, "license": fields{"name": "Apache-2.0", "identifier": "Apache-2.0"},
			"description": "Drive a real, logged-in browser. A token is needed only if the server was given one.",
		},
		"servers":  []fields{{"url": "/"}},
		"security": []fields{{}, {"token": []string{}}},
		"paths":    paths,
		"components": fields{
			"securitySchemes": fields{"token": fields{"type": "http", "scheme": "bearer"}},
			"schemas":         fields{"Error": errorSchema(), "Effect": resultSchema(effectType(), nil)},
			"responses":       fields{"Error": answer("The request failed; code says how.", fields{"$ref": "#/components/schemas/Error"})},
			"parameters":      queryParameters(),
		},
	}
})

func object() *jsonschema.Schema { return &jsonschema.Schema{Type: "object"} }

func asJSON(schema any) fields { return fields{"application/json": fields{"schema": schema}} }

func answer(description string, schema any) fields {
	return fields{"description": description, "content": asJSON(schema)}
}

// responses adds the statuses that the error codes have.
func responses(success fields) fields {
	failure := fields{"$ref": "#/components/responses/Error"}
	all := fields{"401": failure}
	for _, info := range fault.Catalog {
		all[strconv.Itoa(info.Status)] = failure
	}
	all["200"] = success
	return all
}

func queryParameters() fields {
	parameter := func(name, help string, schema fields) fields {
		return fields{"name": name, "in": "query", "description": help, "schema": schema}
	}
	return fields{
		"tabname":  parameter("tabname", "The tab to work in. Names share cookies and run in parallel.", fields{"type": "string", "minLength": 1, "maxLength": 200}),
		"isolated": parameter("isolated", "Give a new named tab a throw-away cookie jar.", fields{"type": "boolean"}),
		"timeout":  parameter("timeout", "The time limit of this command, in milliseconds.", fields{"type": "integer", "minimum": 1, "maximum": maxTimeout}),
	}
}

// bodySchema also admits null for an optional field, which is how many clients leave one out.
func bodySchema(params []command.Param) *jsonschema.Schema {
	body := command.SchemaOf(params)
	for _, param := range params {
		field := body.Properties[param.Name]
		if field.Type != "" && !param.Required {
			field.Type, field.Types = "", []string{field.Type}
		}
		if field.Types != nil && !param.Required {
			field.Types = append(field.Types, "null")
		}
		if field.Enum != nil && !param.Required {
			field.Enum = append(field.Enum, nil)
		}
	}
	return body
}

func commandOperation(c *command.Command) fields {
	body := bodySchema(c.Params())
	body.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	var parameters []fields
	for _, name := range slices.Sorted(maps.Keys(queryParameters())) {
		parameters = append(parameters, fields{"$ref": "#/components/parameters/" + name})
	}
	effect := &jsonschema.Schema{Ref: "#/components/schemas/Effect"}
	return fields{
		"operationId": strings.NewReplacer(" ", "_", "-", "_").Replace(c.Name), "summary": c.Summary, "description": c.Details,
		"tags": []command.Topic{c.Topic}, "parameters": parameters,
		"requestBody": fields{"required": len(body.Required) > 0, "content": asJSON(body)},
		"responses": responses(answer("The command ran.", fields{
			"type": "object", "required": []string{"success", "data", "text"},
			"properties": fields{
				"success": fields{"const": true}, "data": resultSchema(c.Result, effect), "notes": notesSchema(),
				"text": fields{"type": "string", "description": "What the command line prints."},
			},
		})),
	}
}

func routeOperation(r surfagent.Route) fields {
	operation := fields{
		"operationId": "route_" + strings.ReplaceAll(r.Path[1:], "-", "_"), "summary": r.Summary, "tags": []string{routesTag},
		"responses": responses(answer(r.Returns+". When the page refuses, success is false and error says why.", object())),
	}
	if r.Params != nil {
		content := fields{"schema": bodySchema(r.Params), "example": json.RawMessage(r.Example)}
		operation["requestBody"] = fields{"required": true, "content": fields{"application/json": content}}
	}
	return operation
}

func notesSchema() fields {
	return fields{"type": "array", "items": fields{"type": "string"}, "description": "Warnings and side facts."}
}

func errorSchema() fields {
	var codes []fault.Code
	for _, info := range fault.Catalog {
		codes = append(codes, info.Code)
	}
	return fields{
		"type": "object", "required": []string{"success", "error", "code"},
		"properties": fields{
			"success": fields{"const": false}, "notes": notesSchema(),
			"error": fields{"type": "string", "description": "What was observed."},
			"code":  fields{"type": "string", "description": "Stable. Later versions may add more.", "examples": codes},
			"next":  fields{"type": "string", "description": "What to do about it."},
			"acted": fields{"type": "boolean", "description": "Input may have reached the page, so a blind retry could act twice."},
		},
	}
}

func effectType() reflect.Type { return reflect.TypeOf(command.Report{}.Effect) }

// resultSchema leaves objects open and their fields optional, because later versions may add some.
func resultSchema(result reflect.Type, effect *jsonschema.Schema) *jsonschema.Schema {
	special := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): {},
		reflect.TypeFor[[]byte]():          {Type: "string", ContentEncoding: "base64"},
	}
	if effect != nil {
		special[effectType()] = effect
	}
	schema, err := jsonschema.ForType(result, &jsonschema.ForOptions{TypeSchemas: special, IgnoreInvalidTypes: true})
	if err != nil || schema == nil {
		return object() // a type that holds itself is still an object
	}
	relax(schema)
	return schema
}

func relax(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if schema.Required = nil; schema.AdditionalProperties != nil && schema.AdditionalProperties.Not != nil {
		schema.AdditionalProperties = nil
	}
	for _, inner := range append(slices.Collect(maps.Values(schema.Properties)), schema.Items, schema.AdditionalProperties) {
		relax(inner)
	}
}

// typeName says a schema in words, for an error or the reference.
func typeName(schema *jsonschema.Schema) string {
	switch {
	case schema.Items != nil:
		return "an array, each item " + typeName(schema.Items)
	case len(schema.PropertyOrder) > 0:
		var parts []string
		for _, name := range schema.PropertyOrder {
			parts = append(parts, name+": "+schema.Properties[name].Type)
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case schema.AdditionalProperties != nil && schema.AdditionalProperties.Type != "":
		return "an object of " + schema.AdditionalProperties.Type + "s"
	case len(schema.Types) > 0:
		return "a " + strings.Join(schema.Types, " or ")
	case schema.Type == "":
		return "any JSON"
	case schema.Type == "integer" || schema.Type == "object":
		return "an " + schema.Type
	}
	return "a " + schema.Type
}
