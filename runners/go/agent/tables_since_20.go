//go:build go1.20

package agent

type heaplightFunctionRecord struct {
	_, name int32
	_       [7]int32
	line    int32
}

type heaplightInlinedCall struct{ _, name, _, line int32 }

func (f *heaplightFunctionRecord) firstLine() int32 { return f.line }

func (c *heaplightInlinedCall) firstLine() int32 { return c.line }
