/** Schemas, log actions and typed values, in the words of the Delta protocol. No I/O. */
package io.flinkdelta.model;
