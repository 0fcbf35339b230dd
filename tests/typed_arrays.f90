! Host runs check Fortran's arrays against their plan.
program typed_arrays
    use clnum
    implicit none
    type(c_ptr) :: context, plan
    type(clnum_fft_desc) :: desc
    complex(c_double) :: wide(8) = 1, wide_spectrum(8)
    complex(c_float) :: x(8, 2) = 1, y(16) = 7
    real(c_double) :: as_many_bytes(8) = 1
    real(c_float) :: pairs(16) = 1

    call expect(clnum_context_create(context=context), '')
    desc%shape(1) = 8
    call expect(clnum_fft_plan(context, desc, plan), '')
    call expect(clnum_run_host(plan, wide, wide_spectrum), "input: the array is of cf64, but the plan's is of cf32")
    call expect(clnum_run_host(plan, x, as_many_bytes), 'output: the array is of f64')
    call expect(clnum_run_host(plan, x, y(1:7)), 'output: the array has 7 elements')
    call expect(clnum_run_host(plan, pairs(1:8), y), 'the plan needs 16')
    ! A section, an element that starts a sequence, and complex numbers as pairs of reals.
    call expect(clnum_run_host(plan, x(1, 2), y(1:16:2)), '')
    if (abs(y(1) - 8) + abs(y(2) - 7) + abs(y(3)) > 1e-5) stop 1
    call expect(clnum_run_host(plan, pairs, y), '')
    if (abs(y(1) - (8, 8)) > 1e-5) stop 2
    call through_assumed_size(x)
    call clnum_plan_release(plan)

    call expect(clnum_gemm_plan(context, clnum_gemm_desc(m=2, n=2, k=2), plan), '')
    call expect(clnum_gemm_run_host(plan, clnum_scalar(1), wide, wide, clnum_scalar(0), wide_spectrum), &
                "a: the array is of cf64, but the plan's is of f32")
    call expect(clnum_gemm_run_host(plan, clnum_scalar(1), pairs(1:4), pairs(5:8), clnum_scalar(0), pairs(9:12)), '')
    if (abs(pairs(12) - 2) > 0) stop 3
    call clnum_plan_release(plan)
    call cholesky()
    call clnum_context_release(context)
    print '(a)', 'all as expected'
contains
    subroutine cholesky()
        real(c_float) :: a(2, 2), b(3)
        integer(c_int32_t) :: info
        a = reshape([4, 2, 2, 10], [2, 2])
        b = [8, 7, 22]
        info = -1
        call expect(clnum_solve_plan(context, clnum_solve_desc(routine=CLNUM_POTRF, n=2), plan), '')
        call expect(clnum_solve_run_host(plan, wide, info=info), "a: the array is of cf64, but the plan's is of f32")
        call expect(clnum_solve_run_host(plan, a), 'info')
        call expect(clnum_solve_run_host(plan, a, info=info), '')
        call clnum_plan_release(plan)
        call expect(clnum_solve_plan(context, clnum_solve_desc(routine=CLNUM_POTRS, n=2, k=1), plan), '')
        call expect(clnum_solve_run_host(plan, a, b(1:1)), 'b: the array has 1 elements')
        call expect(clnum_solve_run_host(plan, a, b(1:3:2)), '')
        call clnum_plan_release(plan)
        if (info /= 0 .or. .not. all(abs(b - [1, 7, 2]) < 1e-5)) stop 6
    end subroutine

    subroutine through_assumed_size(input)
        complex(c_float), intent(in) :: input(8, *)
        call expect(clnum_run_host(plan, input, y), '')
        if (abs(y(1) - 8) > 1e-5) stop 4
    end subroutine

    subroutine expect(status, complaint)
        integer(c_int), intent(in) :: status
        character(*), intent(in) :: complaint
        if (status == CLNUM_OK .and. len(complaint) == 0) return
        if (status == CLNUM_ERROR_ARGUMENT .and. len(complaint) > 0) then
            if (index(clnum_error_message(), complaint) > 0) return
        end if
        print '(4a)', 'expected "', complaint, '", but got: ', clnum_error_message()
        stop 5
    end subroutine
end program
