noinst_LIBRARIES = libramp.a
libramp_a_SOURCES = ramp.cu ramp.h

.cu.o:
	$(NVCC) $(NVCC_FLAGS) -c $< -o $@
