package audit

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

type axValue struct{ Value any }

func (v axValue) String() string {
	if v.Value == nil {
		return ""
	}
	return fmt.Sprint(v.Value)
}

// axNode is a node of Chrome's own accessibility tree.
type axNode struct {
	Ignored           bool
	Role, Name, Value axValue
	BackendDOMNodeID  int
	Properties        []struct {
		Name  string
		Value axValue
	}
}

func (n axNode) property(name string) string {
	for _, p := range n.Properties {
		if p.Name == name {
			return p.Value.String()
		}
	}
	return ""
}

// chromeOn is what Chrome says of the element that a ref was bound to.
func (o *observer) chromeOn(ctx context.Context, ref string) (axNode, error) {
	node, err := o.run(ctx, false, "nodeOf", []object{{"value": ref}})
	if err != nil || node.Result.ObjectID == "" {
		return axNode{}, errors.Join(err, errors.New("its element has gone"))
	}
	var tree struct{ Nodes []axNode }
	err = o.call(ctx, &tree, "Accessibility.getPartialAXTree", object{"objectId": node.Result.ObjectID, "fetchRelatives": false})
	if err != nil || len(tree.Nodes) == 0 || tree.Nodes[0].Ignored {
		return axNode{}, errors.Join(err, errors.New("it is not in Chrome's tree"))
	}
	return tree.Nodes[0], nil
}

const controlRoles = " button link textbox searchbox checkbox radio switch combobox slider spinbutton tab treeitem option menuitem menuitemcheckbox menuitemradio "

// chromesControls are those of the main frame that Chrome calls usable.
func (o *observer) chromesControls(ctx context.Context) (controls []axNode, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var tree struct{ Nodes []axNode }
	err = o.call(ctx, &tree, "Accessibility.getFullAXTree", object{})
	for _, n := range tree.Nodes {
		if !n.Ignored && strings.Contains(controlRoles, " "+n.Role.String()+" ") && n.property("disabled") != "true" {
			controls = append(controls, n)
		}
	}
	return controls, err
}

// isOnTop is false for what only Chrome's own insides hold, such as the parts of a date field.
func (o *observer) isOnTop(ctx context.Context, n axNode) bool {
	var resolved struct{ Object struct{ ObjectID string } }
	id, err := o.context(ctx)
	if err != nil || o.call(ctx, &resolved, "DOM.resolveNode", object{"backendNodeId": n.BackendDOMNodeID, "executionContextId": id}) != nil {
		return false
	}
	got, err := o.run(ctx, true, "isOnTop", []object{{"objectId": resolved.Object.ObjectID}})
	return err == nil && string(got.Result.Value) == "true"
}
