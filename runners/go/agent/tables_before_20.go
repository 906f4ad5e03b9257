//go:build !go1.20

package agent

type heaplightFunctionRecord struct{ _, name int32 }

type heaplightInlinedCall struct{ _, _, _, name, _ int32 }

func (*heaplightFunctionRecord) firstLine() int32 { return 0 }

func (*heaplightInlinedCall) firstLine() int32 { return 0 }
