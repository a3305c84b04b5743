/** The connector's exceptions, its limits on input, and helpers for error messages. */
package io.flinkdelta.common.error;
