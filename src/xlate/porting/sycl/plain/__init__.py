"""Where SYCL 2020 has the same meaning and speed as a helper, a port uses that. These passes follow the renames."""
