/** Follows the log commit by commit, for streams and for reads of changes. */
package io.flinkdelta.delta.log.tail;
