package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
)

// wire is a session as one driver has it. Errors that leave the session and its transaction fit for use are [Refusal]s.
type wire interface {
	// script runs SQL that has no parameters, and gives the number of rows that it changed or read.
	script(ctx context.Context, sql string) (int64, error)
	// describe gives the columns of a query without running it, or [ErrMustRun].
	describe(ctx context.Context, s *Statement) ([]column, error)
	// exec runs calls in order until one fails, and gives how many succeeded.
	exec(ctx context.Context, calls []Call, outcomes []Outcome) (done int, err error)
	// query runs queries in order, into r.
	query(ctx context.Context, calls []Call, r *reader) error
	begin(ctx context.Context) error
	end(ctx context.Context, commit bool) error
	close()
}

// Refusal is the error of a statement that the database turned down, as it does a duplicate key or a missing table.
// Any other error, such as a lost connection or a deadlock, means that the open transaction is lost.
type Refusal struct{ Err error }

func (r *Refusal) Error() string { return r.Err.Error() }
func (r *Refusal) Unwrap() error { return r.Err }

// IsRefusal reports whether err is a [Refusal].
func IsRefusal(err error) bool {
	_, ok := errors.AsType[*Refusal](err)
	return ok
}

// fatal gives an error that is no [Refusal], for one that has cost the transaction.
func fatal(err error) error {
	if IsRefusal(err) {
		return errors.New(err.Error())
	}
	return err
}

// Conn is one session with a database. It connects when it is first used, and commits each statement unless a
// transaction is open. It is safe for concurrent use: its methods take turns. Cancelling the context of one cancels the
// work on the server.
type Conn struct {
	*Definition

	mutex         sync.Mutex
	wire          wire
	inTransaction bool
	transactional bool
	lost          error // why the session is unfit for use
}

// NewConn gives a session, which has to be closed.
func (d *Definition) NewConn() *Conn { return &Conn{Definition: d} }

// NewTransactionalConn gives a session in which all work is one transaction, to be ended by [Conn.End]. Its Commit and
// Rollback do nothing.
func (d *Definition) NewTransactionalConn() *Conn { return &Conn{Definition: d, transactional: true} }

// Transactional reports whether the session is from [Definition.NewTransactionalConn].
func (c *Conn) Transactional() bool { return c.transactional }

// Connect connects now, if that has not been done.
func (c *Conn) Connect(ctx context.Context) error { return c.use(ctx, func() error { return nil }) }

// use gives work the session to itself.
func (c *Conn) use(ctx context.Context, work func() error) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if c.wire == nil && c.lost == nil {
		if err := c.connect(ctx); err != nil {
			c.lost = fmt.Errorf("connection %q cannot be opened: %s", c.Name, c.log.Secrets().Mask(err.Error()))
		}
	}
	if c.lost != nil {
		return c.lost
	}
	err := work()
	if err == nil || IsRefusal(err) || errors.Is(err, ErrMustRun) {
		return err
	}
	// Closing the session rolls back what is open, and frees its locks at once.
	c.wire.close()
	c.wire, c.lost = nil, fmt.Errorf("connection %q was closed after an error: %w", c.Name, err)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (c *Conn) connect(ctx context.Context) (err error) {
	w := c.takeIdle(ctx)
	if w == nil {
		if w, err = c.dial(ctx); err != nil {
			return err
		}
	}
	for _, sql := range c.Dialect.Split(c.connectSQL) {
		if _, err = w.script(ctx, sql); err != nil {
			w.close()
			return fmt.Errorf("the SQL after connecting: %w", err)
		}
	}
	if c.transactional {
		if err = w.begin(ctx); err != nil {
			w.close()
			return err
		}
	}
	c.wire, c.inTransaction = w, c.transactional
	return nil
}

// Close rolls back what is not committed, and gives up the session. Using the Conn again opens another.
func (c *Conn) Close() { c.release(true) }

// Hangup is [Conn.Close] that does not keep the session for the run's next user.
func (c *Conn) Hangup() { c.release(false) }

func (c *Conn) release(keep bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case c.wire == nil:
	case c.inTransaction || !keep:
		c.wire.close()
	default:
		c.putIdle(c.wire)
	}
	c.wire, c.inTransaction = nil, false
}

// Begin opens a transaction, unless one is open.
func (c *Conn) Begin(ctx context.Context) error {
	return c.use(ctx, func() error { return c.begin(ctx) })
}

func (c *Conn) begin(ctx context.Context) error {
	if c.inTransaction {
		return nil
	}
	err := c.wire.begin(ctx)
	c.inTransaction = err == nil
	return err
}

// Commit commits the open transaction, if there is one.
func (c *Conn) Commit(ctx context.Context) error {
	if c.transactional {
		return nil
	}
	return c.End(ctx, true)
}

// Rollback undoes the open transaction, if there is one. If it cannot, the session ends, which has the same effect.
func (c *Conn) Rollback(ctx context.Context) {
	if !c.transactional {
		_ = c.End(context.WithoutCancel(ctx), false)
	}
}

// End commits or rolls back the open transaction, even that of a transactional session.
func (c *Conn) End(ctx context.Context, commit bool) error {
	c.mutex.Lock()
	open := c.inTransaction
	c.mutex.Unlock()
	if !open {
		return nil
	}
	return c.use(ctx, func() error {
		// A commit that has been sent is waited for, so that its outcome is known.
		err := c.wire.end(context.WithoutCancel(ctx), commit)
		c.inTransaction = false
		if refusal, ok := errors.AsType[*Refusal](err); ok {
			return fmt.Errorf("the commit was refused: %w", refusal.Err) // no single row is to blame
		}
		return err
	})
}

// Run runs SQL that has no parameters as one statement, and gives the number of rows that it changed or read.
// See [Dialect.Split] for scripts.
func (c *Conn) Run(ctx context.Context, sql string) (rows int64, err error) {
	err = c.use(ctx, func() error {
		c.log.Debugf("SQL: %s", sql)
		return c.guarded(ctx, func() (err error) {
			rows, err = c.wire.script(ctx, c.Dialect.bare(sql))
			return err
		})
	})
	return rows, err
}

const (
	savepoint        = "SAVEPOINT gooseneck"
	releaseSavepoint = "RELEASE SAVEPOINT gooseneck"
	undoToSavepoint  = "ROLLBACK TO SAVEPOINT gooseneck; " + releaseSavepoint
)

// guarded does work so that a refusal leaves the open transaction as it was before.
func (c *Conn) guarded(ctx context.Context, work func() error) error {
	if !c.inTransaction || !c.Dialect.errorsAbort {
		return work()
	}
	if c.Dialect.noSavepoints {
		return fatal(work())
	}
	if _, err := c.wire.script(ctx, savepoint); err != nil {
		return err
	}
	err, after := work(), releaseSavepoint
	if IsRefusal(err) {
		after = undoToSavepoint
	} else if err != nil {
		return err
	}
	if _, lost := c.wire.script(ctx, after); lost != nil {
		return fmt.Errorf("the transaction has ended: %w", fatal(cmp.Or(err, lost)))
	}
	return err
}

func unlessRefusal(err error) error {
	if IsRefusal(err) {
		return nil
	}
	return err
}

func endSQL(commit bool) string {
	if commit {
		return "COMMIT"
	}
	return "ROLLBACK"
}
