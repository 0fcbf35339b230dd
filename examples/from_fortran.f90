! A transform of host arrays, and a matrix product in device buffers.
program from_fortran
    use clnum
    implicit none
    type(c_ptr) :: context

    call check(clnum_context_create(context=context))
    call find_a_wave()
    call square_a_matrix()
    call clnum_context_release(context)
contains
    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status == CLNUM_OK) return
        print '(a)', clnum_error_message()
        stop 1
    end subroutine

    subroutine find_a_wave()
        integer, parameter :: nx = 64, ny = 48
        real(c_float) :: grid(nx, ny)
        complex(c_float_complex) :: spectrum(nx / 2 + 1, ny)
        type(clnum_fft_desc) :: desc
        type(c_ptr) :: plan
        integer :: i, j

        do concurrent (i = 1:nx, j = 1:ny)
            grid(i, j) = cos(2 * acos(-1.0) * (5.0 * (i - 1) / nx + 3.0 * (j - 1) / ny))
        end do
        desc%kind = CLNUM_R2C
        desc%shape(1:2) = [ny, nx] ! slowest first
        call check(clnum_fft_plan(context, desc, plan))
        call check(clnum_run_host(plan, grid, spectrum))
        call clnum_plan_release(plan)
        print '(a, 2(1x, i0))', 'wave numbers:', maxloc(abs(spectrum)) - 1
    end subroutine

    subroutine square_a_matrix()
        real(c_float) :: values(2, 2) = reshape([1, 3, 2, 4], [2, 2])
        type(clnum_matrix) :: a = clnum_matrix(rows=2, columns=2, leading=2), c

        c = a
        call check(clnum_buffer_create(context, c_sizeof(values), values, a%buffer))
        call check(clnum_buffer_create(context, c_sizeof(values), buffer=c%buffer))
        call check(clnum_gemm(context, CLNUM_F32, clnum_scalar(1), a, a, clnum_scalar(0), c))
        call check(clnum_buffer_read(context, c%buffer, 0_c_size_t, c_sizeof(values), values))
        call clnum_buffer_release(a%buffer)
        call clnum_buffer_release(c%buffer)
        print '(a, 4(1x, i0))', 'square:', nint(values)
    end subroutine
end program
