//! The memcpyopt pass: removes and shortens copies of memory.
