/* On a CPU, the butterflies of one tile ask for the memory that is needed next: the following tile's input,
 * or their own output. PLACE is that of the step that moves it, whose items each need one cache line.
 * Reads FOR_OUTPUT, and the ARRAY, STORAGE, VIEW and STRIDE of that end. */
INLINE void FETCH(const fft_job *own, uint item) {
    const fft_job later = {.unit = own->unit, .member = own->member + !FOR_OUTPUT}, *job = &later;
    const fft_place place = PLACE;
    const int lane = item % VECTOR_LANES, line = FOR_OUTPUT ? FORM_OUT_LINE : FORM_IN_LINE,
              position = line + 1;
    const int storage = FOR_OUTPUT ? OUT_STORAGE : IN_STORAGE,
              pairs = (FOR_OUTPUT ? OUT_VIEW : IN_VIEW) == VIEW_REAL_PAIRS;
    const long index =
        place.of[line] + lane * BESIDE(line) +
        (place.of[position] + lane * BESIDE(position)) * (FOR_OUTPUT ? OUT_STRIDE : IN_STRIDE) * (1 + pairs);
    const fft_array array = array_of(own, FOR_OUTPUT ? OUT_ARRAY : IN_ARRAY);
    prefetch_line(storage == STORAGE_INTERLEAVED ? (global real *)complex_at(array, index)
                                                 : real_at(array, index));
}
